"""Teaches the layout head from procedural comic panels. Run `python -m training.layout`."""
