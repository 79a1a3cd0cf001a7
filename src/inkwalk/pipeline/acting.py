"""Gives a hero, or any rigged glTF, our actions and perhaps a captured motion."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.heroes import import_hero
from inkwalk.motion.actions import with_actions
from inkwalk.motion.capture import open_captures
from inkwalk.motion.retarget import retarget
from inkwalk.rig.asset_file import open_gltf
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.splats.gltf_json import GLB_MAGIC
from inkwalk.splats.unreadable import DAMAGE


def can_act(path: Path) -> bool:
    """Whether the file is a hero, or a glTF with a skin that another program made."""
    description = _described(path)
    return "body" in description or "skin" in description


def give_actions(source: Path, mocap: Path | None) -> Hero:
    """Keeps every clip. A captured one whose name is taken has `_captured` added to it."""
    # Read first, since a fault in it is found sooner than a rig is imported.
    captures = open_captures(mocap) if mocap else {}
    if "body" in _described(source):
        hero = with_actions(load_hero(source))
    else:
        unmapped: list[str] = []
        hero = import_hero(source, unmapped)
        if unmapped:
            raise InkwalkError(f"{source} cannot take actions. {unmapped[0]}")
    captured = retarget(captures, hero, mocap) if mocap else {}
    named = {name + "_captured" * (name in hero.clips): clip for name, clip in captured.items()}
    return replace(hero, clips=hero.clips | named)


def _described(path: Path) -> set[str]:
    """The keys of our own extras, or else `skin` for a file that has one."""
    with suppress(*DAMAGE), path.open("rb") as file:
        if file.read(len(GLB_MAGIC)) == GLB_MAGIC or path.suffix.lower() == ".gltf":
            document = open_gltf(path.read_bytes(), path.parent)
            if isinstance(document.extras, dict) and "inkwalk" in document.extras:
                return set(document.extras["inkwalk"])
            return {"skin"} if document.skins else set()
    return set()
