"""Names, and putting them into lines."""

import re
from collections.abc import Mapping

from inkwalk.errors import InkwalkError

LONGEST_NAME = 32  # Characters. It has to fit in the caption of a small panel.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?P<key>[\w-]+)\}|\b(?i:our|the) (?i:hero)\b")
CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
SENTENCE_START = re.compile(r"(^|^“[^”]*”\s+|“|(?<!\.\.)[.!?][”\"]?\s+)[“\"]?$")


def checked_name(name: str | None) -> str | None:
    """The name on one line, or None for a blank one."""
    return checked_words(name or "", "A hero's name", LONGEST_NAME) or None


def checked_words(text: str, what: str, longest: int) -> str:
    """A reader's words, on one line."""
    text = " ".join(text.split())
    if len(text) > longest or CONTROL.search(text):
        raise InkwalkError(f"{what} is plain text of at most {longest} characters.")
    return text


def by_name(text: str, name: str | None) -> str:
    if name is None:
        return text
    return re.sub(r"\b(our|the) hero\b", lambda _: name, text, flags=re.IGNORECASE)


def filled(text: str, names: Mapping[str, str], hero_name: str | None = None) -> str:
    """`text` with each {name} that is known put in, with a capital where it starts a sentence."""

    def name_for(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return found[0][0]
        if found["key"] is None:
            return by_name(found[0], hero_name)
        name = names.get(found["key"], found[0])
        starts = SENTENCE_START.search(text, 0, found.start())
        return name[:1].upper() + name[1:] if starts else name

    return PLACEHOLDER.sub(name_for, text)
