"""The pretrained models and the small heads trained on them, each loaded once."""
