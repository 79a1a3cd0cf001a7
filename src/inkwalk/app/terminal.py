"""Where commands report progress and problems. File names in it stay plain text."""

from rich.console import Console

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
