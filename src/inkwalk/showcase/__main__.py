"""`python -m inkwalk.showcase` makes the shipped book again."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from inkwalk.showcase import BOOKS
from inkwalk.showcase.storm_night import make_storm_night

with TemporaryDirectory() as scratch:
    made, shipped = Path(scratch, "book"), BOOKS / "storm-night"
    make_storm_night(made)
    shutil.rmtree(shipped, ignore_errors=True)
    shutil.copytree(made, shipped)
print(f"{shipped}: {sum(file.stat().st_size for file in shipped.iterdir()) / 1e6:.1f} MB")
