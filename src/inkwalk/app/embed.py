"""A folder with a hero, the module that shows it in Three.js, and a page that does so."""

import os
import shutil
from pathlib import Path

from inkwalk.book.store import load_book
from inkwalk.rig.gltf import load_hero

KIT = Path(__file__).parent / "static" / "embed"
PAGE, HERO = "index.html", "hero.glb"


def embed(hero: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """Takes a hero's GLB or a book. Returns the page, which is kept if it is already there."""
    source, target = Path(hero), Path(folder)
    if source.is_dir():
        source /= load_book(source).adventure.hero.file
    load_hero(source)
    is_edited = (target / PAGE).exists()
    shutil.copytree(KIT, target, dirs_exist_ok=True, ignore=lambda *_: [PAGE] if is_edited else [])
    if source.resolve() != (target / HERO).resolve():
        shutil.copyfile(source, target / HERO)
    return target / PAGE
