"""A rig and an appearance that were made apart, joined into a hero."""
