"""Adjusting splats until the panel's camera sees the printed panel."""
