"""Every phrase that means something here, and a line cut into such phrases."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from inkwalk.schema.orders import Nameable, Order, Surroundings
from inkwalk.voice.phrases import MARKS, VOCABULARY, Words, expand, number, stems, words_of
from inkwalk.voice.sounds import sounds_like

NAMES: dict[str, list[str]] = tomllib.loads(
    (files("inkwalk.motion") / "names.toml").read_text("utf-8")
)
STOCK_CLIPS = [*NAMES, *VOCABULARY["unnamed_actions"]]
"""Not taken from the actions themselves, which take a second to import."""
PADDING = frozenset(VOCABULARY["grammar"]["padding"])
ARTICLES = frozenset(("a", "an", "the", "your"))
OBJECTS = {"_": "action_on_thing", "*": "action_on_anything"}
"""By the last sign of a pattern, the role of a phrase that takes an object."""
ACTION_ROLES = ("action", *OBJECTS.values())


@dataclass(frozen=True)
class Chunk:
    """A phrase with all that it can mean, or an unknown word, which has no roles."""

    words: Words
    roles: Mapping[str, Any] = field(default_factory=dict)
    inflected: bool = False
    """Whether it is "jumping" or "jumps" for "jump"."""

    def can_be(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)


@dataclass
class _Node:
    roles: dict[str, Any] = field(default_factory=dict)
    next: dict[str, "_Node"] = field(default_factory=dict)


@cache
def _phrases(pattern: str) -> list[tuple[Words, str]]:
    """Each with its role, were it an action's."""
    return [(words_of(one), OBJECTS.get(one[-1], "action")) for one in expand(pattern)]


def words_for(name: str) -> tuple[list[Words], list[Words]]:
    """What a thing of this name is called, and what else it could be."""
    words = tuple(word for word in words_of(name) if word not in {*ARTICLES, *MARKS})
    nouns = [form for word in words[-1:] for form in (word, *stems(word)[:1])]
    others = (other for noun in nouns for other in VOCABULARY["things"]["also"].get(noun, ()))
    return [words, *((noun,) for noun in nouns)], [words_of(other) for other in others]


def _usual_things() -> list[Nameable]:
    return [
        Nameable(key=name, names=[name], portable=kind == "portable")
        for kind in ("portable", "fixed")
        for name in VOCABULARY["things"][kind]
    ]


class Lexicon:
    def __init__(self, surroundings: Surroundings) -> None:
        self.hero = surroundings.hero
        self.title = self.hero[:1].upper() + self.hero[1:] or "The hero"
        """Its name at the start of a sentence."""
        self.in_a_world = surroundings.things is not None
        self.things = _usual_things() if surroundings.things is None else surroundings.things
        self.clips = STOCK_CLIPS if surroundings.clips is None else surroundings.clips
        self.actions = [*VOCABULARY["orders"], *self.clips]
        """Those that this hero can carry out."""
        self.phrases: dict[Words, Mapping[str, Any]] = {}
        self._root = _Node()
        for request in surroundings.requests:
            prompt = [word for word in words_of(request.prompt) if word not in MARKS]
            unnamed = tuple(word for word in prompt if word not in words_of(self.hero))
            self._add(unnamed, "action", request.order)
        self._add_actions()
        self._add_things()
        for role, table in (("alone", "alone"), ("target", "targets"), ("speed", "speeds")):
            for meaning, patterns in VOCABULARY[table].items():
                self._add_patterns(patterns, role, meaning)
        for role, patterns in VOCABULARY["grammar"].items():
            self._add_patterns(patterns, role, True)
        self._names = [word for word in words_of(self.hero) if word not in {*PADDING, *MARKS}]
        for name in (self._names, *([word] for word in self._names)):
            self._add(tuple(name), "name", True)

    def _add_actions(self) -> None:
        """What the hero cannot do is known too, so that it is not taken for something else."""
        able = dict.fromkeys(self.actions)
        in_order = [*(name for name in NAMES if name in able), *able, *STOCK_CLIPS]
        # A rig's own clip may have a name that is another's nickname.
        for action in (name for name in self.clips if name not in STOCK_CLIPS):
            self._add(words_of(action), "action", Order(action=action))
        for action in dict.fromkeys([*VOCABULARY["orders"], *in_order]):
            order = Order(action=action)
            self._add(words_of(action), "action", order)
            for pattern in (*VOCABULARY["orders"].get(action, ()), *NAMES.get(action, ())):
                for words, role in _phrases(pattern):
                    self._add(words, role, order)

    def _add_things(self) -> None:
        """A word means the likeliest thing that is called so, or else that could be."""
        nicknames: list[tuple[Words, Nameable]] = []
        for thing in self.things:
            for name in thing.names:
                own, others = words_for(name)
                for words in own:
                    self._add(words, "thing", thing)
                nicknames += [(words, thing) for words in others]
        for words, thing in nicknames:
            self._add(words, "thing", thing)

    def _add_patterns(self, patterns: Sequence[str], role: str, meaning: object) -> None:
        for pattern in patterns:
            for words, _ in _phrases(pattern):
                self._add(words, role, meaning)

    def _add(self, words: Words, role: str, meaning: object) -> None:
        """The first meaning that a phrase gets in a role stands."""
        if not words:
            return
        node = self._root
        for word in (words[0], *(word for word in words[1:] if word not in ARTICLES)):
            node = node.next.setdefault(word, _Node())
        node.roles.setdefault(role, meaning)
        self.phrases[words] = node.roles

    def chunks(self, words: Words) -> list[Chunk]:
        """From left to right, the longest phrase each time."""
        found: list[Chunk] = []
        at = 0
        while at < len(words):
            found.append(_amount(words[at:]) or self.longest(words[at:]))
            at += len(found[-1].words)
        return found

    def longest(self, words: Words) -> Chunk:
        matches = [one for one in self._matches(self._root, words, 0, False) if _fits(one, words)]
        best = max(matches, key=lambda one: (len(one.words), not one.inflected), default=None)
        if best:
            return best
        if (count := number(words[0])) is not None:
            return Chunk(words[:1], {"count": count})
        is_name = any(sounds_like(words[0], name) for name in self._names)
        return Chunk(words[:1], {"name": True} if is_name else {})

    def _matches(self, node: _Node, words: Words, at: int, inflected: bool) -> Iterator[Chunk]:
        if at == len(words):
            return
        for form in (words[at], *stems(words[at])):
            if child := node.next.get(form):
                changed = inflected or form != words[at]
                kept = (*ACTION_ROLES, "thing", "name") if changed else child.roles
                if roles := {role: one for role, one in child.roles.items() if role in kept}:
                    yield Chunk(words[: at + 1], roles, changed)
                yield from self._matches(child, words, at + 1, changed)
        if at and words[at] in PADDING and node.next:
            yield from self._matches(node, words, at + 1, inflected)


def _fits(chunk: Chunk, words: Words) -> bool:
    """Not the "give me five" of "give me five spins"."""
    following = words[len(chunk.words) :][:2]
    if chunk.words[0] == "give" and number(chunk.words[-1]):
        return not any(word.endswith("s") and word != "yes" for word in following)
    return True


def _amount(words: Words) -> Chunk | None:
    """Such as "three more times" or "ten seconds"."""
    counted = number(words[0])
    skipped = 2 if words[1:2] == ("of",) else 1
    for role, scale in (("times", 1), ("seconds", 1), ("minutes", 60)):
        misheard = VOCABULARY["misheard_numbers"].get(words[0]) if role == "times" else None
        amount = misheard if counted is None else counted
        for unit, _ in (one for each in VOCABULARY["grammar"][role] for one in _phrases(each)):
            end = skipped + len(unit)
            if amount is None or words[skipped:end] != unit:
                continue
            if role != "times":
                return Chunk(words[:end], {"duration": amount * scale})
            # "Once" is spelled out as "one times", and also begins other phrases.
            if words[end : end + 1] in (("more",), ("again",)) or "more" in unit:
                end += "more" not in unit
                return Chunk(words[:end], {"count": amount, "more": True})
            return (
                None if words[end : end + 1] == ("you",) else Chunk(words[:end], {"count": amount})
            )
    return None
