"""Gives a hero, or any rigged glTF, our actions and perhaps a captured motion."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.heroes import import_hero
from inkwalk.motion.actions import with_actions
from inkwalk.motion.capture_file import open_captures
from inkwalk.motion.retarget import retarget
from inkwalk.rig.asset_file import open_gltf
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.splats.gltf_json import description_of, own_extras
from inkwalk.splats.unreadable import DAMAGE


def can_act(path: Path) -> bool:
    """Whether the file is a hero, or a glTF with a skin that another program made."""
    if path.suffix.lower() == ".gltf":
        with suppress(*DAMAGE):
            return bool(open_gltf(path.read_bytes(), path.parent).skins)
    description = description_of(path)
    own = own_extras(description)
    return "body" in own if own else bool(description.get("skins"))


def give_actions(source: Path, mocap: Path | None) -> Hero:
    """Keeps every clip. A captured one whose name is taken has `_captured` added to it."""
    # Read first, since a fault in it is found sooner than a rig is imported.
    captures = open_captures(mocap) if mocap else {}
    if "body" in own_extras(description_of(source)):
        hero = with_actions(load_hero(source))
    else:
        unmapped: list[str] = []
        hero = import_hero(source, unmapped)
        if unmapped:
            raise InkwalkError(f"{source} cannot take actions. {unmapped[0]}")
    captured = retarget(captures, hero, mocap) if mocap else {}
    named = {name + "_captured" * (name in hero.clips): clip for name, clip in captured.items()}
    return replace(hero, clips=hero.clips | named)
