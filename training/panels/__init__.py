"""Synthetic comic pages with known panels, and the border detector that learns from them."""
