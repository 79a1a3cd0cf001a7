"""The action that an unknown command is plainly another way of saying, by a sentence model."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile

import numpy as np
from jaxtyping import Float
from platformdirs import user_cache_path

from inkwalk.arrays import Array
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema.orders import Order
from inkwalk.voice.clauses import Clause, read_clause
from inkwalk.voice.lexicon import NAMES, Chunk, Lexicon
from inkwalk.voice.phrases import VOCABULARY, expand

ALIKE = 0.8
"""Under this the model finds a likeness between any two short commands."""
MARGIN = 0.06
"""By which the best action must beat every other, and every command that is not for a hero."""
MOST_WORDS = 8
NONE = ""


def is_at_hand() -> bool:
    from inkwalk.vision.models import is_cached
    from inkwalk.vision.sentences import MODEL, TOKENIZER

    return is_cached(MODEL, TOKENIZER)


def warm_up() -> None:
    if is_at_hand():
        ranked("sit")


def paraphrased(clause: Clause, lexicon: Lexicon) -> Clause | None:
    chunks = clause.chunks
    start = len(list(takewhile(lambda one: one.can_be("filler", "name", "lead"), chunks)))
    core = list(takewhile(lambda one: not one.can_be("count", "duration", "speed"), chunks[start:]))
    while core and core[-1].can_be("filler", "name", "padding"):
        core.pop()
    words = tuple(word for chunk in core for word in chunk.words)
    if not 0 < len(words) <= MOST_WORDS or any(chunk.can_be("not") for chunk in chunks):
        return None
    action = nearest_action(" ".join(words))
    if action == NONE:
        return None
    known = Chunk(words, {"action": Order(action=action)})
    read = read_clause([*chunks[:start], known, *chunks[start + len(core) :]], lexicon)
    return read if read.kind == "order" else None


def nearest_action(command: str) -> str:
    (best, score), (_, second) = ranked(command)[:2]
    return best if score >= ALIKE and score - second >= MARGIN else NONE


def ranked(command: str) -> list[tuple[str, float]]:
    from inkwalk.vision.sentences import embed

    actions, vectors = _examples()
    likeness = vectors @ embed([command])[0]
    scores: dict[str, float] = {}
    for index in np.argsort(-likeness):
        scores.setdefault(actions[index], float(likeness[index]))
    return list(scores.items())


@cache
def _examples() -> tuple[Sequence[str], Float[Array, "examples 384"]]:
    """The first phrase of each pattern. One that two actions share stays with the first."""
    meanings = dict.fromkeys(VOCABULARY["paraphrases"]["others"], NONE)
    for action, patterns in (VOCABULARY["orders"] | NAMES).items():
        for phrase in (action.replace("_", " "), *(expand(pattern)[0] for pattern in patterns)):
            if phrase[-1] not in "_*":
                meanings.setdefault(phrase, action)
    return list(meanings.values()), _embedded_once(list(meanings))


def _embedded_once(phrases: list[str]) -> Float[Array, "phrases 384"]:
    """They take longer than all the rest of a command, so they are kept where that can be done."""
    from inkwalk.vision.sentences import MODEL, embed

    digest = hashlib.sha256(repr([MODEL, *phrases]).encode()).hexdigest()
    path = user_cache_path("inkwalk") / "orders" / f"{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    vectors, file = embed(phrases), io.BytesIO()
    np.save(file, vectors)
    with suppress(InkwalkError):
        write_whole(path, file.getvalue())
    return vectors
