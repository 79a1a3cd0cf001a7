"""What a page says: its balloons' text, who speaks it, and the page told in words."""

from inkwalk.comic.words.alt_text import describe_page
from inkwalk.comic.words.placing import in_reading_order, place_words

__all__ = ["describe_page", "in_reading_order", "place_words"]
