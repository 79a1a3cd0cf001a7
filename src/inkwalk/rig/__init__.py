"""Skeletons, skinning and the hero file."""
