"""The grammar of one clause. It is an order only if it is built as one, from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from inkwalk.schema.orders import MAX_SECONDS, MAX_TIMES, Order
from inkwalk.voice.lexicon import ARTICLES, Chunk, Lexicon
from inkwalk.voice.phrases import VOCABULARY

MOST_ADJECTIVES = 2
DETERMINERS = (*ARTICLES, "my", "his", "her", "that", "this", "those", "some")
TRAVEL = ("go", "come", "walk", "trot", "run", "crawl")
PLACELESS = ("stop", "again", "praise", "follow")


@dataclass
class Clause:
    chunks: Sequence[Chunk]
    kind: Literal["order", "empty", "statement", "unread"] = "empty"
    orders: list[Order] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    spare: dict[str, Any] = field(default_factory=dict)
    """A count, speed or place with no action of its own, as in "Spin. Twice!"."""
    missing: str = ""
    """A place that was named, and is not in this world."""
    is_loose: bool = False
    """Whether some words were passed over."""
    negated: bool = False


def read_clause(chunks: Sequence[Chunk], lexicon: Lexicon, negated: bool = False) -> Clause:
    return _Reader(Clause(chunks, negated=negated), lexicon).read()


class _Reader:
    def __init__(self, clause: Clause, lexicon: Lexicon) -> None:
        self.clause, self.lexicon = clause, lexicon
        self.rest = list(clause.chunks)
        self.drafts: list[dict[str, Any]] = []
        self.draft: dict[str, Any] = {}
        self.is_led = clause.negated
        """Whether a word such as "do" or "three" has made room for "spins" or "spinning"."""
        self.takes_anything = False

    def read(self) -> Clause:
        clause = self.clause
        while self.rest:
            step = self._after_action if "action" in self.draft else self._before_action
            if not (self._action() or self._modifier() or step()):
                tells = any(_tells(chunk) for chunk in clause.chunks)
                return Clause(
                    clause.chunks, "statement" if tells else "unread", negated=clause.negated
                )
        self._close()
        for draft in self.drafts:
            if draft.pop("negated"):
                clause.forbidden.append(draft["action"])
            else:
                clause.orders.append(Order(**draft))
        clause.spare = self.draft
        clause.kind = "order" if self.drafts else "empty"
        return clause

    def _close(self) -> None:
        if "action" in self.draft:
            self.drafts.append(self.draft)
            self.draft, self.takes_anything = {}, False

    def _action(self) -> bool:
        chunk, acting = self.rest[0], self.draft.get("action")
        order = self._meaning(chunk)
        if order is None or (chunk.inflected and not (self.is_led or acting in ("stop", "go"))):
            return False
        if acting and (
            chunk.can_be("particle", "target", "thing", "speed") or order.action == "again"
        ):
            return False
        del self.rest[0]
        if acting == order.action and not chunk.inflected:
            return True
        if acting == "stop" and chunk.inflected:
            self.takes_anything = True
            return True
        # The first verb of "go sit" and "one more spin" adds nothing.
        if acting in ("go", "again") and "target" not in self.draft:
            del self.draft["action"]
        self._close()
        self.draft |= order.model_dump(exclude_defaults=True) | {"negated": self.clause.negated}
        self.takes_anything = chunk.can_be("action_on_anything")
        self.is_led = False
        return True

    def _meaning(self, chunk: Chunk) -> Order | None:
        if chunk.can_be("action_on_thing") and self._thing_at(1) is not None:
            meaning: Order = chunk.roles["action_on_thing"]
            return meaning
        if chunk.can_be("light", "padding") and any(map(_acts, self.rest[1:])):
            return None
        return chunk.roles.get("action") or chunk.roles.get("action_on_anything")

    def _modifier(self) -> bool:
        roles = self.rest[0].roles
        if "count" in roles:
            if roles["count"] < 1:
                return False
            self.draft["times"] = min(int(roles["count"]), MAX_TIMES)
            self.is_led = True
        elif roles.get("duration"):
            self.draft["seconds"] = min(roles["duration"], MAX_SECONDS)
        elif "speed" in roles:
            self.draft["speed"] = roles["speed"]
        elif "target" in roles and not (
            "filler" in roles and self.draft.get("action") not in TRAVEL
        ):
            self.draft.setdefault("target", roles["target"])
        elif "not" in roles:
            self._close()
            self.clause.negated = self.is_led = True
        else:
            return self._place()
        del self.rest[0]
        return True

    def _place(self) -> bool:
        """Such as "by the old tree", or after an action "the stick"."""
        action = self.draft.get("action")
        is_linked = self.rest[0].can_be("near", "at")
        found = self._thing_at(int(is_linked))
        if found is None or action in PLACELESS[1:] or not (is_linked or action):
            return False
        # In "get the key from the tree", the first thing is the one that is meant.
        if self.draft.get("target") in (None, *VOCABULARY["targets"]):
            self.draft["target"] = self.rest[found].roles["thing"].key
        del self.rest[: found + 1]
        return True

    def _thing_at(self, start: int) -> int | None:
        """Where the noun is, if a phrase that names a thing begins here."""
        adjectives = 0
        for at, chunk in enumerate(self.rest[start:], start):
            if chunk.can_be("thing"):
                return at
            adjectives += not chunk.can_be("padding")
            if adjectives > MOST_ADJECTIVES or (chunk.roles and not chunk.can_be("padding")):
                break
        return None

    def _before_action(self) -> bool:
        chunk = self.rest[0]
        if chunk.can_be("action_on_thing") and self._names_what_is_absent():
            return True
        if chunk.can_be("light") or chunk.words[0] in ("a", "an"):
            self.is_led = True
        elif not chunk.can_be("filler", "name", "lead", "padding"):
            is_adjective = self.is_led and not chunk.roles and len(self.rest) > 1
            if not (is_adjective and _acts(self.rest[1]) and self._follows_article()):
                return chunk.can_be("particle") and self._only_place_is_left()
            self.clause.is_loose = True
        elif not (self.is_led or chunk.can_be("filler", "name", "lead")):
            # "Big jump" is an order, and "the bark" is not.
            is_describing = any(map(_acts, self.rest[1:3])) or len(self.rest) == 1
            if chunk.words[0] in DETERMINERS or not is_describing:
                return False
        del self.rest[0]
        return True

    def _names_what_is_absent(self) -> bool:
        """Takes up "bring me the bone", where there is none."""
        nouns = [chunk for chunk in self.rest[2:] if not chunk.can_be("filler", "name", "padding")]
        if not nouns or any(one.roles for one in nouns) or self.rest[1].words != ("the",):
            return False
        self.clause.missing = " ".join(chunk.words[0] for chunk in nouns)
        self.rest.clear()
        return True

    def _follows_article(self) -> bool:
        return self.clause.chunks[-len(self.rest) - 1].can_be("padding", "count")

    def _only_place_is_left(self) -> bool:
        """Passes over the first word of "over to the tree"."""
        if len(self.rest) > 1 and self.rest[1].can_be("near", "target", "count"):
            del self.rest[0]
            return True
        return False

    def _after_action(self) -> bool:
        chunk, following = self.rest[0], self.rest[1:2]
        if chunk.can_be("near", "at") and following and not following[0].roles.keys() - {"padding"}:
            return self._unknown_place()
        if chunk.words == ("is",):
            # Only as in "show me where the key is".
            if "target" not in self.draft or following:
                return False
        elif (chunk.can_be("aside") and following and not chunk.can_be("filler")) or (
            chunk.words[0] == "so" and following
        ):
            return self._pass_over(len(self.rest))
        elif chunk.can_be("lead") and not chunk.can_be("filler"):
            self.clause.is_loose = True
        elif not chunk.can_be("filler", "name", "particle", "padding", "at", "near"):
            is_adverb = not chunk.roles and chunk.words[0].endswith("ly")
            is_object = self.takes_anything or ("target" in self.draft and not chunk.roles)
            if _tells(chunk) or not (is_adverb or is_object):
                return False
            self.clause.is_loose = True
        del self.rest[0]
        return True

    def _unknown_place(self) -> bool:
        """Such as "by the fountain" where there is none, or "at the moon"."""
        end = 1
        while end < len(self.rest) and not self.rest[end].roles.keys() - {"padding"}:
            end += 1
        nouns = [word for chunk in self.rest[1:end] if not chunk.roles for word in chunk.words]
        link, action = self.rest[0], self.draft["action"]
        is_needed = link.can_be("near") and (action in TRAVEL or link.words != ("to",))
        if nouns and "target" not in self.draft and (is_needed or action == "go"):
            if not self.rest[1].can_be("padding"):
                return False
            if self.lexicon.in_a_world:
                self.clause.missing = " ".join(nouns)
            self.draft["target"] = nouns[-1]
        return self._pass_over(end, is_loose=bool(nouns))

    def _pass_over(self, count: int, is_loose: bool = True) -> bool:
        del self.rest[:count]
        self.clause.is_loose |= is_loose
        return True


def _acts(chunk: Chunk) -> bool:
    return chunk.can_be("action", "action_on_anything") and not chunk.can_be("particle")


def _tells(chunk: Chunk) -> bool:
    return chunk.can_be("statement") and not chunk.can_be("filler", "light", "lead")
