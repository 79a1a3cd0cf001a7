"""Biscuit, the hero of Storm Night, on the open body model."""
