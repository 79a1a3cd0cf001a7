"""Text as plain words, and the patterns in which the vocabulary is written."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

VOCABULARY: dict[str, Any] = tomllib.loads(
    (Path(__file__).parent / "vocabulary.toml").read_text("utf-8")
)
PAUSE, FULL_STOP, QUESTION = ",", ".", "?"
MARKS = {
    **dict.fromkeys(",;:\N{EM DASH}", PAUSE),
    **dict.fromkeys(".!\n", FULL_STOP),
    "?": QUESTION,
}

Words = tuple[str, ...]

_TOKEN = re.compile(rf"\d+\.\d+|[^\W_]+(?:'[^\W_]+)?|[&{''.join(MARKS)}]")
_CHOICE = re.compile(r"\(([^()]*)\)|\[([^]]*)]")
_TIMES = re.compile(r"\bx ?(\d+)\b|\b(\d+) ?x\b")


def words_of(text: str) -> Words:
    """In lower case, with contractions spelled out, and each mark as a word."""
    text = (
        unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    )
    text = _TIMES.sub(r"\1\2 times", text).replace("&", " and ").replace(" - ", PAUSE)
    return tuple(word for token in _TOKEN.findall(text) for word in _spelled_out(token).split())


def _spelled_out(token: str) -> str:
    for ending, word in VOCABULARY["endings"].items():
        if token.endswith(ending) and token not in VOCABULARY["spellings"]:
            return f"{token.removesuffix(ending)} {word}"
    return str(MARKS.get(token) or VOCABULARY["spellings"].get(token, token))


def expand(pattern: str) -> list[str]:
    """Every phrase of a pattern, in which (a|b) is a choice and [a] may be left out."""
    found = _CHOICE.search(pattern)
    if not found:
        return [" ".join(pattern.split())]
    choices = found[1].split("|") if found[1] else [*found[2].split("|"), ""]
    before, after = pattern[: found.start()], pattern[found.end() :]
    return [phrase for choice in choices for phrase in expand(before + choice + after)]


def stems(word: str) -> list[str]:
    """What a word that ends in -ing or -s may be a form of."""
    if word.endswith("ing"):
        stem = word[:-3]
        return [stem, f"{stem}e", stem[:-1], f"{stem[:-1]}ie"]
    return [word[:-1], word.removesuffix("es")] if word.endswith("s") else []


def number(word: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", word):
        return float(word)
    value: int | None = VOCABULARY["numbers"].get(word)
    return value
