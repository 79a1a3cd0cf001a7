"""The close study of the panel that will become a world."""

from inkwalk.comic.scene.panel import study_panel

__all__ = ["study_panel"]
