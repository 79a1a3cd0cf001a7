"""How alike two pieces of English sound, judged from their spelling."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

RESPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"\b(kn|gn)", "n"), (r"\bwr", "r"), (r"\bwh", "w"), ("igh", "i"), ("gh", "g"), ("ph", "f"),
        ("t?ch", "C"), ("sh", "S"), ("th", "T"), ("c(?=[eiy])", "s"), ("qu", "kw"), ("[cq]", "k"),
        ("x", "ks"), ("e[ea]", "i"),
        (r"(?<=\w\w[^aeiou])e\b", ""), (r"(?<=[aeiou])[wy]|(?<=[^aeiou ])y", "i"),
        (r"([aeiou])[aeiou]+", r"\1"), (r"[\W_]", ""), (r"(.)\1+", r"\1"),
    ]
]  # fmt: skip
FAMILIES = {
    sound: str(index)
    for index, family in enumerate(["aeiou", "pbtdkg", "szSCj", "fvTh", "mn", "lrwy"])
    for sound in family
}
"""Sounds that are taken for one another."""
NAME_SLACK = 0.3
SHORT_WORD = 5
KEYBOARD = " qwertyuiop asdfghjkl zxcvbnm "


@lru_cache(maxsize=1 << 14)
def sound_of(text: str) -> str:
    """Two signs to a sound, so that one of the same family is one edit away, and another two."""
    for pattern, sound in RESPELLINGS:
        text = pattern.sub(sound, text)
    return "".join(FAMILIES.get(sound, sound) + sound for sound in text)


def is_slip(typed: str, meant: str) -> bool:
    """One letter is wrong. A short word is that near to too many others, so it must be a swap."""
    is_telling = len(meant) > SHORT_WORD or sorted(typed) == sorted(meant)
    return is_telling and OSA.distance(typed, meant) <= 1


def slips_of(word: str) -> set[str]:
    """The likely ways to mistype it: a swap, or a letter lost, doubled or off by one key."""
    typed = set()
    for at, letter in enumerate(word if word.isalpha() and len(word) > 2 else ""):
        before, after = word[:at], word[at + 1 :]
        typed |= {before + after[:1] + letter + after[1:], before + after}
        if letter not in "aeiou":
            typed.add(before + 2 * letter + after)
        if (key := KEYBOARD.find(letter)) > 0 and len(word) > SHORT_WORD:
            typed |= {before + near + after for near in KEYBOARD[key - 1 : key + 2].strip()}
    return {one for one in typed - {word} if is_slip(one, word) or sound_of(one) == sound_of(word)}


def sounds_like(word: str, name: str) -> bool:
    if is_slip(word, name):
        return True
    return OSA.distance(sound_of(word), sound_of(name)) <= NAME_SLACK * len(sound_of(name))
