"""Procedural pictures, and the training of the small heads that ship with Inkwalk."""
