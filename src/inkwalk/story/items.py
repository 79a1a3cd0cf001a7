"""The thing that goes missing: one that is wished for, drawn or spoken of, or else a likely one."""

import re
from dataclasses import dataclass

PROP_OF = {
    "apple": "apple", "ball": "ball", "bell": "bell", "key": "key", "bone": "bone", "hat": "hat",
    "cap": "hat", "basket": "basket", "lunch": "basket", "supper": "basket", "dinner": "basket",
    "picnic": "basket", "sausage": "basket", "cake": "parcel", "pie": "basket", "treasure": "chest",
    "gold": "chest", "chest": "chest", "trunk": "chest", "money": "chest", "suitcase": "chest",
    "necklace": "parcel", "ring": "parcel", "watch": "parcel", "present": "parcel",
    "parcel": "parcel", "toy": "parcel", "bag": "bag", "purse": "bag", "wallet": "bag",
    "book": "book", "diary": "book", "notebook": "book", "homework": "book", "map": "book",
    "lantern": "lantern", "blanket": "blanket", "pot": "pot", "medicine": "medicine",
}  # fmt: skip
OWNED = re.compile(
    rf"\b(?:the|an?|my|your|his|her|its|our|their|\w+'s|buried|some) (?:\w+ ){{0,2}}?"
    rf"({'|'.join(PROP_OF)})s?\b"
)
"""With a word before it that makes it a noun, since one can also ring and watch."""


@dataclass(frozen=True)
class Item:
    name: str
    model: str


def item_for(texts: list[str], owner: str, animal: bool, plot: str, indoors: bool) -> Item:
    """From the first of `texts` that names one. `owner` is a noun."""
    if owner in ("dog", "puppy", "wolf", "fox"):
        likely = "bone"
    elif animal:
        likely = "ball" if owner in ("cat", "kitten") else "bell"
    elif owner in ("scientist", "doctor", "wizard"):
        likely = "notebook"
    elif owner in ("boy", "girl", "baby"):
        likely = "ball"
    else:
        likely = "hat" if plot == "chase" and not indoors else "key"
    name = next((found[1] for text in texts if (found := OWNED.search(text.lower()))), likely)
    return Item(name, PROP_OF[name])
