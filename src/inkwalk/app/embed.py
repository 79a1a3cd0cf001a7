"""A folder with a hero, the module that shows it in Three.js, and a page that does so."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from inkwalk.app.publish_books import find_book
from inkwalk.book.packed import book_folder, is_packed
from inkwalk.book.store import load_book
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.hero import Hero

KIT = Path(__file__).parent / "static" / "embed"
PAGE, HERO = "index.html", "hero.glb"


def embed(hero: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """Takes a hero's GLB or a book. Returns the page, which is kept if it is already there.

    The folder is meant for the web, so the hero's copy lacks the picture that it was made from.
    """
    source = Path(hero) if Path(hero).suffix.lower() == ".glb" else find_book(hero)
    target = Path(folder)
    copy = encode_hero(replace(_hero_of(source), cutout=None, source=None))
    if not (target / HERO).exists():
        write_whole(target / HERO, copy)
    elif not source.samefile(target / HERO) and (target / HERO).read_bytes() != copy:
        raise InkwalkError(f"{target / HERO} is another hero; move it, or choose another folder.")
    is_edited = (target / PAGE).exists()
    shutil.copytree(KIT, target, dirs_exist_ok=True, ignore=lambda *_: [PAGE] if is_edited else [])
    return target / PAGE


def _hero_of(source: Path) -> Hero:
    if not (source.is_dir() or is_packed(source)):
        return load_hero(source)
    with book_folder(source) as folder:
        return load_hero(folder / load_book(folder).adventure.hero.file)
