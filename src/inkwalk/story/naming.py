"""A hero with a name is called by it."""

import re

from inkwalk.errors import InkwalkError
from inkwalk.story.source import Story

LONGEST_NAME = 32  # Characters. It has to fit in the caption of a small panel.
STORY_WORDS = ("title", "opening", "finished_goal", "finished", "unfinished")
STEP_WORDS = ("goal", "prompt", "says", "caption")


def checked_name(name: str | None) -> str | None:
    """The name on one line, or None for a blank one."""
    name = " ".join((name or "").split())
    if len(name) > LONGEST_NAME or re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff]", name):
        raise InkwalkError(f"A hero's name is plain text of at most {LONGEST_NAME} characters.")
    return name or None


def by_name(text: str, name: str | None) -> str:
    if name is None:
        return text
    return re.sub(r"\b(our|the) hero\b", lambda _: name, text, flags=re.IGNORECASE)


def story_by_name(story: Story, name: str | None) -> Story:
    """The stored story keeps saying "our hero", so that it suits whoever is cast next."""

    def named(part: object, fields: tuple[str, ...]) -> dict[str, str]:
        return {field: by_name(getattr(part, field), name) for field in fields}

    steps = {key: s.model_copy(update=named(s, STEP_WORDS)) for key, s in story.steps.items()}
    return story.model_copy(update={**named(story, STORY_WORDS), "steps": steps})
