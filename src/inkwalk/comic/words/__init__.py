"""What a page says: its balloons' text, who speaks it, and the page told in words."""

from inkwalk.comic.words.alt_text import describe_page
from inkwalk.comic.words.placing import place_words

__all__ = ["describe_page", "place_words"]
