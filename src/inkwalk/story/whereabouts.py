"""Where the extras are at each moment of a playthrough."""

import math
from dataclasses import dataclass, replace

from inkwalk.schema import CastHero, Stance, State, Vec3

HEAD_START = 1.2
"""Metres that one who flees has run, in the picture of what made it flee."""


@dataclass(frozen=True)
class Mark:
    stance: Stance
    action: str = "idle"
    follows: bool = False
    """Whether it is wherever the hero is."""


def marks_at_start(extras: list[CastHero]) -> dict[int, Mark]:
    return {cast.character: Mark(cast.start) for cast in extras if cast.character is not None}


def marks_after(
    marks: dict[int, Mark], before: State, after: State, hero_at: Vec3
) -> tuple[dict[int, Mark], dict[int, Mark]]:
    """As a deed is done, and once everyone has got where it sends them."""
    during, settled = dict(marks), dict(marks)
    for extra in after.extras:
        if extra.character not in marks:
            continue
        was = marks[extra.character].stance
        if extra.mode == "follow":
            mark = Mark(Stance(position=hero_at, yaw=was.yaw), extra.action, follows=True)
            during[extra.character] = settled[extra.character] = mark
        elif extra not in before.extras:
            (x, _, z), (to_x, _, to_z) = was.position, extra.position
            yaw = was.yaw if extra.mode == "stay" else math.atan2(to_x - x, to_z - z)
            settled[extra.character] = Mark(Stance(position=extra.position, yaw=yaw), extra.action)
            ahead = (x + HEAD_START * math.sin(yaw), 0.0, z + HEAD_START * math.cos(yaw))
            fleeing = Mark(Stance(position=ahead, yaw=yaw), "run")
            during[extra.character] = fleeing if extra.mode == "flee" else settled[extra.character]
    return during, settled


def marks_when_left(marks: dict[int, Mark], left: dict[int, Stance]) -> dict[int, Mark]:
    return {
        character: replace(mark, stance=left.get(character, mark.stance))
        for character, mark in marks.items()
    }
