"""Builds the player, and the fonts that it shares with the letterer, into the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LETTERING = {
    "comic-neue": "comic-neue-latin-700-italic.woff",
    "bangers": "bangers-latin-400-normal.woff",
}


class PlayerBuild(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        player, fonts = Path(self.root, "player"), Path(self.root, "src/inkwalk/ink/fonts")
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Inkwalk needs Node.js 20.19 or later, with npm.")
        subprocess.run([npm, "ci"], cwd=player, check=True)
        subprocess.run([npm, "run", "build"], cwd=player, check=True)
        fonts.mkdir(exist_ok=True)
        for family, file in LETTERING.items():
            package = player / "node_modules/@fontsource" / family
            shutil.copy(package / "files" / file, fonts)
            shutil.copy(package / "LICENSE", fonts / f"{family}-LICENSE.txt")
