"""Mends a clause in which a few words were misheard or mistyped."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from inkwalk.voice.clauses import Clause, read_clause
from inkwalk.voice.lexicon import ACTION_ROLES, Chunk, Lexicon
from inkwalk.voice.phrases import Words
from inkwalk.voice.sounds import is_slip, sound_of

LONGEST_CLAUSE, LONGEST_SPAN = 12, 3
SLACK = {"typed": 0.1, "spoken": 0.2, "meant for the hero": 0.26}
"""The share of a phrase's sound that may differ."""
MOST_EDITS = 2
VOWELS, TIE_BREAK = frozenset("aeiou"), 0.001
MENDED = (*ACTION_ROLES, "thing", "speed", "target")


def mend(clause: Clause, lexicon: Lexicon, is_spoken: bool, is_addressed: bool) -> Clause | None:
    """The one order that it comes nearest to, if there is one."""
    words = tuple(word for chunk in clause.chunks for word in chunk.words)
    if len(words) > LONGEST_CLAUSE:
        return None
    phrases = [one for one, roles in lexicon.phrases.items() if roles.keys() & MENDED]
    # A place or a count that was heard rightly is a sign that the rest was an order.
    # A typed verb with an object, as in "kick the ball", is more likely meant as it stands.
    signs = ("near", "count", "target", *(["thing"] if is_spoken else []))
    has_more = any(chunk.can_be(*signs) for chunk in clause.chunks)
    has_more &= is_spoken or any(one.can_be("thing", "count", "target") for one in clause.chunks)
    found: list[tuple[float, Clause]] = []
    for start, end in _spans(clause.chunks, is_spoken):
        for share, phrase in _near(words[start:end], phrases):
            chunks = lexicon.chunks((*words[:start], *phrase, *words[end:]))
            mended = read_clause(chunks, lexicon)
            if len(mended.orders + mended.forbidden) != 1 or mended.is_loose or mended.missing:
                continue
            is_directed = any(one.target or one.times > 1 for one in mended.orders)
            is_sure = is_addressed or (is_directed and has_more and end - start < len(words))
            case = "meant for the hero" if is_sure else "spoken" if is_spoken else "typed"
            if share <= SLACK[case]:
                found.append((share, mended))
    least = min((share for share, _ in found), default=0)
    best = [mended for share, mended in found if share == least]
    return best[0] if best and all(one.orders == best[0].orders for one in best) else None


def _spans(chunks: Sequence[Chunk], is_spoken: bool) -> Iterator[tuple[int, int]]:
    """A typist's slip leaves a word with no part to play. A recogniser's may leave any."""
    doubtful = [
        is_spoken or chunk.roles.keys() <= {"padding"} for chunk in chunks for _ in chunk.words
    ]
    for start in range(len(doubtful)):
        for end in range(start + 1, min(start + LONGEST_SPAN, len(doubtful)) + 1):
            if any(doubtful[start:end]):
                yield start, end


def _near(heard: Words, phrases: Sequence[Words]) -> Iterator[tuple[float, Words]]:
    text, texts = " ".join(heard), [" ".join(phrase) for phrase in phrases]
    sound = sound_of(text)
    sounds = [sound_of(one) for one in texts]
    for other, edits, index in extract(sound, sounds, scorer=OSA.distance, score_cutoff=MOST_EDITS):
        # A vowel carries further than a consonant, so "big" is "dig" before it is "beg".
        doubt = TIE_BREAK * (VOWELS & set(other) != VOWELS & set(sound))
        yield edits / max(len(other), 1) + doubt, phrases[index]
    for other, _, index in extract(text, texts, scorer=OSA.distance, score_cutoff=1):
        if is_slip(text, other):
            yield SLACK["typed"], phrases[index]
