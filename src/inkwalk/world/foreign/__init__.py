"""Worlds that were made elsewhere."""
