"""Builds the player, and the fonts that the letterer uses, into the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from fontTools.ttLib import TTFont
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STYLES = {
    "hand": ("comic-neue", "latin-700-italic"),
    "shout": ("bangers", "latin-400-normal"),
    "prose": ("literata", "latin-400-normal"),
}
NOTO_SUBSETS = (
    "latin",
    "latin-ext",
    "vietnamese",
    "cyrillic",
    "cyrillic-ext",
    "greek",
    "devanagari",
)
NOTO_SCRIPTS = ("arabic", "hebrew", "thai", "bengali", "tamil")
OTHER_SCRIPTS = [
    *(("noto-sans", f"{subset}-700-normal") for subset in NOTO_SUBSETS),
    *((f"noto-sans-{script}", f"{script}-700-normal") for script in NOTO_SCRIPTS),
    ("kosugi-maru", "japanese-400-normal"),
    ("zcool-kuaile", "chinese-simplified-400-normal"),
    ("jua", "korean-400-normal"),
    ("noto-emoji", "emoji-700-normal"),
    ("unifont", "latin-400-normal"),
]
"""Tried in this order for a character that a style lacks. Unifont has nearly all."""


class PlayerBuild(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        player = Path(self.root, "player")
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Inkwalk needs Node.js 20.19 or later, with npm.")
        subprocess.run([npm, "ci"], cwd=player, check=True)
        subprocess.run([npm, "run", "build"], cwd=player, check=True)
        unpack_fonts(player / "node_modules/@fontsource", Path(self.root, "src/inkwalk/ink/fonts"))


def unpack_fonts(packages: Path, folder: Path) -> None:
    """HarfBuzz reads no WOFF."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    others = {f"other-{rank:02}": source for rank, source in enumerate(OTHER_SCRIPTS)}
    for name, (family, variant) in (STYLES | others).items():
        font = TTFont(packages / family / "files" / f"{family}-{variant}.woff", recalcBBoxes=False)
        font.flavor = None
        font.save(folder / f"{name}.ttf")
        shutil.copy(packages / family / "LICENSE", folder / f"{family}-LICENSE.txt")
