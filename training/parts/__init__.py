"""Teaches `inkwalk.vision.parts` from dressed and inked renders of the body templates."""
