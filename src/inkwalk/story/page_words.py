"""What a page's words say of its story: lines that can be quoted, and who is called what."""

import re
from collections import Counter
from collections.abc import Sequence

from inkwalk.schema import PageReading

MOST_LINES = 48
FEWEST_WORDS = 3
"""A shorter cry could mean anything."""
LONGEST_QUOTE = 56
SENTENCE = re.compile(r"[^.!?。！？…]+[.!?。！？…]*")  # noqa: RUF001
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")
CALLED = re.compile(r"(?:^|[,.!?] ?)([^\W\d_]{3,12})(?=[,.!?])")
"""A word that stands alone between two stops, as a name does when someone is spoken to."""
NAMES = ("Peter", "Mary", "Tom", "Alice", "Kenji", "Lucy", "Max", "Bruno", "Rex", "Yuki", "Pierre")
CRIES = (
    "Hurry", "Yes", "Wait", "Help", "Look", "Stop", "Oh", "Friends", "Please", "Now", "Sir", "Wow",
    "Curses", "Hello", "Mother", "Anyway",
)  # fmt: skip
"""A word that is called out is a name if it is more like one of `NAMES` than any of these."""
FAMILIAR = 130_000
"""Tokens beyond this are too rare to vouch for a word that lettering was read as."""
CONTRACTION = re.compile(r"(n't|'s|'m|'re|'ll|'ve|'d)$")


def sentences_of(pages: Sequence[PageReading]) -> list[str]:
    """The last ones, since trouble comes at the end."""
    said = [
        _in_sentence_case(found.strip())
        for page in pages
        for balloon in page.balloons
        for found in SENTENCE.findall(" ".join(balloon.text.split()))
    ]
    return [line for line in said if _length(line) >= FEWEST_WORDS][-MOST_LINES:]


def is_quotable(text: str) -> bool:
    """Whether it is a whole, short sentence, with no word that looks misread."""
    from inkwalk.vision.sentences import pieces

    if len(text) > LONGEST_QUOTE or re.search(r"[\"“”{}]|\w-\w", text):
        return False
    if UNSPACED.search(text):
        return len(text) <= LONGEST_QUOTE // 2
    words = [CONTRACTION.sub("", word) for word in re.findall(r"[\w']+", text.lower())]
    spelt = all(len(ids := pieces(word)) == 1 and ids[0] < FAMILIAR for word in words)
    bare = {"dont", "cant", "im", "ill", "wont", "aint"}.intersection(words)
    return spelt and not bare and text[-1] in ".!?" and not re.search(r"\d", text)


def names_called(page: PageReading, other: int | None) -> dict[int | None, str]:
    """By character: the names that the hero and `other` are spoken to by."""
    calls = [
        (word.capitalize(), balloon.speaker)
        for balloon in page.balloons
        for word in CALLED.findall(" ".join(balloon.text.split()))
        if not UNSPACED.search(word)
    ]
    times = Counter(word for word, _ in calls)
    # Only these could be taken, and where there are none the model need not load.
    telling = {
        w for w, by in calls if times[w] > 1 or (by is not None and by in (page.hero, other))
    }
    likely = _names_among([word for word, _ in times.most_common(MOST_LINES) if word in telling])
    names: dict[int | None, str] = {}
    for word, speaker in sorted(calls, key=lambda call: -times[call[0]]):
        if word not in names.values() and word in likely:
            if speaker is not None and speaker == page.hero:
                names.setdefault(other, word)
            elif times[word] > 1 or (speaker is not None and speaker == other):
                names.setdefault(page.hero, word)
    return {character: name for character, name in names.items() if character is not None}


def _names_among(words: list[str]) -> set[str]:
    if not words:
        return set()
    from inkwalk.vision.sentences import embed, pieces

    vectors = embed([*words, *NAMES, *CRIES])
    likeness = vectors[: len(words)] @ vectors[len(words) :].T
    leads = likeness[:, : len(NAMES)].max(axis=1) - likeness[:, len(NAMES) :].max(axis=1)
    # A word of more than two tokens is more likely misread than rare.
    return {w for w, lead in zip(words, leads, strict=True) if lead > 0 and len(pieces(w)) <= 2}


def _length(text: str) -> int:
    """In words, or near enough in a script that has no spaces."""
    return len(re.findall(r"[^\W\d_]{2,}", UNSPACED.sub(" ", text))) + (
        (len(UNSPACED.findall(text)) + 1) // 2 + len(re.findall(r"\b[IAa]\b", text))
    )


def _in_sentence_case(text: str) -> str:
    return re.sub(r"\bi\b", "I", text.capitalize()) if text.isupper() else text
