"""`--quality full`: a hero trained against views of a reference, after SMAL-pets."""

from inkwalk.hero.full.editors import Editor
from inkwalk.hero.full.presets import Preset
from inkwalk.hero.full.reference import load_reference
from inkwalk.hero.full.route import Scores, refine

__all__ = ["Editor", "Preset", "Scores", "load_reference", "refine"]
