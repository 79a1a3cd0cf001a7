"""What animals and people share: a skinned surface, and paint for it from a picture."""
