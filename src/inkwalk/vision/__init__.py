"""The pretrained models and the small heads trained on them, each loaded once."""

import os

# Where PyTorch allocates with mimalloc, that hands each freed map back to the system within
# milliseconds, and a tenth of a model's time goes on getting it again.
os.environ.setdefault("MIMALLOC_PURGE_DELAY", "1000")
