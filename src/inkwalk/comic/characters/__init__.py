"""Who is on a page, and which of its panels show the same place."""

from inkwalk.comic.characters.finding import character_at, find_cast, find_cast_again, panel_at

__all__ = ["character_at", "find_cast", "find_cast_again", "panel_at"]
