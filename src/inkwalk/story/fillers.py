"""Stock words for the pictures that a story does not write: tricks, and the way between steps."""

from typing import Literal

Size = Literal["wide", "medium", "low", "close", "detail"]

JOY = {"quadruped": "wag", "biped": "cheer"}
ATTENDING = {"quadruped": "sit", "biped": "point"}
SOUNDS = {
    "dig": "SCRITCH!",
    "pick_up": "RUSTLE!",
    "jump": "HUP!",
    "take": "AHA!",
    "bark": "WOOF!",
    "howl": "AROOO!",
    "growl": "GRRR!",
    "backflip": "WHEE!",
    "spin": "WHIZZ!",
    "shake_off": "FLOOF!",
    "high_five": "SLAP!",
    "sniff": "SNIFF!",
    "sleep": "ZZZ",
    "clap": "CLAP!",
    "catch": "SNAP!",
}
TRICK_CAPTIONS = {
    "sit": "There was time for a little rest.",
    "lie_down": "There was time for a lie-down.",
    "sleep": "Our hero slept on it.",
    "jump": "Our hero leapt for the fun of it!",
    "leap": "Our hero leapt for the fun of it!",
    "backflip": "A backflip! No one had seen that coming.",
    "spin": "Round and round went our hero.",
    "chase_tail": "That tail got away again.",
    "dig": "There was nothing here but a good hole.",
    "sniff": "Our hero smelled a clue.",
    "pick_up": "Nothing here. But it was worth a look.",
    "carry": "Fetch! And back it came, every time.",
    "catch": "Fetch! What a catch!",
    "run": "Fetch! Our hero was off like a shot.",
    "beg": "Who could say no to that face?",
    "shake_hands": "They shook on it.",
    "high_five": "High five!",
    "wave": "Our hero waved to the reader.",
    "roll_over": "Over and over rolled our hero.",
    "play_dead": "Our hero played dead, and very well too.",
    "dance": "There is always time for a dance.",
    "gangnam": "There is always time for a dance.",
    "bow": "Our hero took a bow.",
    "play_bow": "Our hero wanted to play.",
    "stretch": "First, a good long stretch.",
    "bark": "Our hero had something to say.",
    "howl": "Our hero sang a little song.",
    "hug": "It called for a hug.",
}
ANY_TRICK = "Our hero could not resist showing off."
HURRYING = ("There was no time to lose.", "Off they went!", "Back they raced!", "And on they went.")
WONDERING = ("What was to be done?", "Would it be enough?", "So far, so good.", "")
LULLS: tuple[tuple[str, Size, str], ...] = (
    ("walk", "wide", "Our hero had a look around."),
    ("head_tilt", "close", "Was there nothing to be done?"),
    ("sit", "low", "Time went by."),
    ("stretch", "medium", ""),
    ("idle", "close", ""),
    ("walk", "low", ""),
)
"""The hero's clip, the shot and its caption."""
