"""Many comics, and many pages of each, in one run."""

from inkwalk.pipeline.catalogue.run import Outcome, make_all

__all__ = ["Outcome", "make_all"]
