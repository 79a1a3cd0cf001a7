"""Compiles what the parser knows of one hero and its world into a table for the player."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from inkwalk.schema.orders import MAX_ORDERS, MAX_SECONDS, MAX_TIMES, Order, Surroundings
from inkwalk.schema.phrases import PhraseTable, Sense
from inkwalk.voice.clauses import DETERMINERS, PLACELESS, TRAVEL
from inkwalk.voice.lexicon import ACTION_ROLES, ARTICLES, PADDING, Chunk, Lexicon, words_for
from inkwalk.voice.mishearing import MENDED
from inkwalk.voice.phrases import MARKS, PAUSE, QUESTION, VOCABULARY, Words, number
from inkwalk.voice.sentences import LINKS, settled
from inkwalk.voice.sounds import slips_of
from inkwalk.voice.understand import objection

Roles = dict[str, dict[str, Any]]

NUMERALS = (*range(1, MAX_SECONDS + 1), 200, 500, 1000)
LONGEST_INFLECTED = 3
"""In words. Longer phrases are idioms, which no one puts in the plural."""
UNITS = {"times": "times", "seconds": "of_seconds", "minutes": "of_minutes"}
EXAMPLES = {"sit": "sit", "spin": "spin twice", "jump": "jump three times", "come": "come here"}


def compile_table(surroundings: Surroundings) -> PhraseTable:
    """A request's target is taken to be the name of a thing."""
    lexicon = Lexicon(surroundings)
    targets = _Targets(lexicon)
    states = _states()
    used = {role for edges in states.values() for role, _, _ in edges}
    senses: dict[str, tuple[Roles, list[str]]] = {}
    for words, chunk in _chunks(lexicon).items():
        roles = {role: one for role, one in _roles(chunk, targets).items() if role in used}
        senses.setdefault(repr(roles), (roles, []))[1].append(" ".join(words))
    return PhraseTable(
        rewrites=_rewrites(),
        slips=_slips(lexicon),
        padding=sorted(PADDING),
        senses=[Sense(phrases="|".join(said), roles=roles) for roles, said in senses.values()],
        states=states,
        things=targets.names,
        rulings=_rulings(lexicon, targets),
        most_orders=MAX_ORDERS,
        too_many=objection([Order(action="stop")] * (MAX_ORDERS + 1), lexicon),
        unknown_word=f'{lexicon.title} does not know "{{}}".',
        hint=_hint(lexicon),
    )


class _Targets:
    """Which of several trees is meant depends on where the reader stands, so all are listed."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.names: dict[str, list[str]] = {}
        self.likeliest: dict[str, str] = {}
        self._keys = {name: thing.key for thing in lexicon.things[::-1] for name in thing.names}
        self._called: dict[Words, list[str]] = {}
        for rank in range(2):
            found = defaultdict(list)
            for name in dict.fromkeys(name for thing in lexicon.things for name in thing.names):
                for words in dict.fromkeys(words_for(name)[rank]):
                    found[words].append(name)
            self._called = found | self._called

    def called(self, chunk: Chunk) -> str:
        return self.of(self._called.get(chunk.words) or chunk.roles["thing"].names)

    def of(self, names: list[str]) -> str:
        known = (target for target, others in self.names.items() if others == names)
        target = next(known, f"#{len(self.names)}")
        self.names[target], self.likeliest[target] = names, self._keys.get(names[0], names[0])
        return target


def _chunks(lexicon: Lexicon) -> dict[Words, Chunk]:
    """Every phrase that is to be known, as the parser itself takes it."""
    candidates = [
        *lexicon.phrases,
        *((str(word),) for word in (*VOCABULARY["numbers"], *NUMERALS)),
        *((word,) for word in VOCABULARY["misheard_numbers"]),
        *(form for words, roles in lexicon.phrases.items() for form in _forms(words, roles)),
    ]
    found: dict[Words, Chunk] = {(mark,): Chunk((mark,)) for mark in (PAUSE, QUESTION)}
    for words in candidates:
        chunk = lexicon.longest(words)
        if chunk.words == words:
            found.setdefault((words[0], *(one for one in words[1:] if one not in ARTICLES)), chunk)
    return found


def _forms(words: Words, roles: Mapping[str, Any]) -> Iterator[Words]:
    """Such as "high fives" and "rolling over"."""
    if len(words) > LONGEST_INFLECTED or not roles.keys() & {*ACTION_ROLES, "thing"}:
        return
    first, last = words[0], words[-1]
    if last not in VOCABULARY["grammar"]["particle"] or len(words) == 1:
        yield (*words[:-1], last + ("es" if last.endswith(("s", "sh", "ch", "x")) else "s"))
    elif len(words) > 1:
        yield (f"{words[0]}s", *words[1:])
    if roles.keys() != {"thing"}:
        stem = re.sub(r"^([^aeiou]*[aeiou])([bdgmnpt])$", r"\1\2\2", re.sub("ie$", "y", first))
        yield (re.sub("(?<=..)e$", "", stem) + "ing", *words[1:])


def _roles(chunk: Chunk, targets: _Targets) -> Roles:
    words, known = chunk.words, chunk.roles
    roles: Roles = {role: {} for role, meaning in known.items() if meaning is True}
    roles = {UNITS.get(role, role): {} for role in roles} | _action_roles(chunk, targets)
    if "thing" in known:
        roles["thing"] = {"target": targets.called(chunk)}
    if "target" in known:
        roles["target"] = {"target": known["target"]}
        roles |= {} if "filler" in known else {"there": {"action": "go"} | roles["target"]}
    if "speed" in known:
        roles["speed"] = {"speed": known["speed"]}
        roles["pace"] = {"action": "again"} | roles["speed"]
    if "alone" in known:
        roles["alone"] = {"action": known["alone"]}
    if "near" in known:
        roles["towards"] = {"action": "go"}
    if count := known.get("count"):
        roles["count"] = {"times": min(int(count), MAX_TIMES)}
        roles["repeats"] = {"action": "again"} | roles["count"]
        roles["seconds"] = {"seconds": min(count, MAX_SECONDS)}
        roles["minutes"] = {"seconds": min(60 * count, MAX_SECONDS)}
    if len(words) == 1 and words[0] in VOCABULARY["misheard_numbers"]:
        roles["misheard"] = {"times": VOCABULARY["misheard_numbers"][words[0]]}
    if words[0] == "give" and (count := number(words[-1])):
        roles["tally"] = {"times": int(count)}
    if words == ("back",):
        roles["back"] = {"action": "come"}
    if words in (("or",), ("nor",)):
        roles = {"or": {}}
    plain = {
        "pause": words == (PAUSE,),
        "question": words == (QUESTION,),
        "article": words[0] in ARTICLES and len(words) == 1,
        "adjective": "padding" in known and (words[0] not in DETERMINERS or words[0] == "a"),
        "interjection": "alone" in known and words != ("do", "not"),
        "more_times": "times" in known and "more" in words,
        "unknown": not known and words[0] not in MARKS,
        "word": words[0] not in MARKS and not chunk.can_be(*LINKS, "not"),
    }
    return roles | {role: {} for role, holds in plain.items() if holds}


def _action_roles(chunk: Chunk, targets: _Targets) -> Roles:
    def fields(order: Order) -> dict[str, Any]:
        target = {"target": targets.of([order.target])} if order.target else {}
        return order.model_dump(exclude_defaults=True) | target

    roles = {}
    if order := chunk.roles.get("action_on_thing"):
        roles["doing_to" if chunk.inflected else "verb"] = fields(order)
    if order := chunk.roles.get("action") or chunk.roles.get("action_on_anything"):
        kinds = {
            "action": True,
            "open": "action_on_anything" in chunk.roles,
            "travel": order.action in TRAVEL,
            "placeless": order.action in PLACELESS,
            "once_more": order.action == "again",
            order.action: order.action in ("go", "stop", "again") and not order.target,
        }
        held = ["doing"] if chunk.inflected else [kind for kind, holds in kinds.items() if holds]
        roles |= dict.fromkeys(held, fields(order))
    return roles


def _states() -> dict[str, list[Any]]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

    def edges(state: str) -> Iterator[tuple[str, str, str]]:
        for edge in written[state]:
            if edge.startswith("+"):
                yield from edges(edge[1:])
                continue
            roles, _, outcome = edge.partition(" > ")
            to, _, effect = outcome.partition(" ")
            yield from ((role, to, effect or "none") for role in roles.split())

    return {state: list(dict.fromkeys(edges(state))) for state in written}


def _rewrites() -> list[tuple[str, str]]:
    pauses = "".join(mark for mark in MARKS if mark != QUESTION)
    return [
        ("\N{RIGHT SINGLE QUOTATION MARK}", "'"),
        (r"\bx ?(\d+)\b|\b(\d+) ?x\b", "$1$2 times"),
        ("&", " and "),
        (rf"(?!(?<=\d)\.\d)[{pauses}]| - ", f" {PAUSE} "),
        (r"\?", f" {QUESTION} "),
        (r"[^\p{L}\p{N}',.?]+|\B'|'\B", " "),
        (r"(\p{L})\1\1+", "$1"),
        *((rf"(?<!\S){word}(?!\S)", words) for word, words in VOCABULARY["spellings"].items()),
        *((rf"{ending}(?!\S)", f" {word}") for ending, word in VOCABULARY["endings"].items()),
    ]


def _slips(lexicon: Lexicon) -> dict[str, str]:
    """One that is a word in its own right, or a slip for two, is left out."""
    known = {word for words in lexicon.phrases for word in words} | {*VOCABULARY["numbers"]}
    mended = {*MENDED, "name", "then", "times"}
    telling = (words for words, roles in lexicon.phrases.items() if roles.keys() & mended)
    meant = defaultdict(list)
    for word in sorted({"please", "twice", *(word for words in telling for word in words)}):
        for slip in sorted(slips_of(word) - known):
            meant[slip].append(word)
    slips = defaultdict(list)
    for slip, [word, *rivals] in meant.items():
        if not rivals:
            slips[VOCABULARY["spellings"].get(word, word)].append(slip)
    return {word: "|".join(typed) for word, typed in slips.items()}


def _rulings(lexicon: Lexicon, targets: _Targets) -> dict[str, Order | str]:
    rulings: dict[str, Order | str] = {}
    named = (roles.get(role) for roles in lexicon.phrases.values() for role in ACTION_ROLES)
    for action in dict.fromkeys(order.action for order in named if order):
        if refusal := objection([Order(action=action)], lexicon):
            rulings[action] = refusal
            continue
        for target in (None, *VOCABULARY["targets"], *targets.names):
            order = Order(action=action, target=target)
            meant = Order(action=action, target=targets.likeliest.get(target or "", target))
            if (ruling := objection([meant], lexicon) or settled([order])[0]) != order:
                rulings[f"{action} {target or ''}"] = ruling
    return rulings


def _hint(lexicon: Lexicon) -> str:
    lines = [line for action, line in EXAMPLES.items() if action in lexicon.actions][:2]
    places = (thing.names[0] for thing in lexicon.things if thing.names and not thing.portable)
    place = next((name for name in places if name.startswith("the ")), None)
    last = f"go to {place}, then come back" if place else "fetch the ball"
    return "Try " + ", ".join(f'"{line}"' for line in lines) + f' or "{last}".'
