"""`--quality full`: a hero trained against views of a reference, after SMAL-pets."""

from inkwalk.hero.full.route import Scores, refine

__all__ = ["Scores", "refine"]
