"""A page's panels, from its paper, its ruled lines and a small network. No PyTorch."""

from inkwalk.comic.panels.finding import find_panels

__all__ = ["find_panels"]
