"""Inkwalk: step into a comic page and change its ending."""
