"""What the artist drew, as splats: the ground, the backdrop and the things that stand."""
