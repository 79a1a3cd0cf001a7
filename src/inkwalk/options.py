"""The choices and defaults that `inkwalk --help` lists, kept where they cost nothing to import."""

from typing import Literal

Direction = Literal["ltr", "rtl"]
BodyKind = Literal["quadruped", "biped"]
Quality = Literal["quick", "full"]
Binding = Literal["free", "shell", "faces"]

FIT_SECONDS = 120.0
USUAL_CAP = 5.0
"""US dollars in a month, for hosted models."""
