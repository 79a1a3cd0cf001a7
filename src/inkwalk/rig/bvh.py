"""Reads BVH motion captures, in the file's own units and axes."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.rig.clip import Clip, quaternions
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats.unreadable import UnreadableError, check_sound, is_plausible, reading

LEAST_FPS, MOST_FPS = 0.5, 10_000
POSE_BYTES = 250
"""One joint in one frame, while it is read."""

_STATEMENT = re.compile(
    r"\b(?P<kind>ROOT|JOINT|End\s+Site)\b(?P<name>[^{}]{0,500})\{"
    r"|\bOFFSET(?P<offset>(?:\s+[^\s{}]+){3})"
    r"|\bCHANNELS\s+(?P<count>\d+)(?P<channels>(?:\s+[XYZ](?:position|rotation|scale))*)"
    r"|\}",
    re.IGNORECASE,
)
_MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d+)\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Array | None = None
    channels: list[str] = field(default_factory=list)


def load_bvh(path: Path) -> tuple[Skeleton, Clip]:
    """An end site becomes a joint, named after its parent with `_end`."""
    with reading(path, "is damaged or is not BVH. Export it again."):
        data = path.read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return _parse(data.decode("utf-16" if wide else "utf-8-sig", "replace"))


def _parse(text: str) -> tuple[Skeleton, Clip]:
    if not text.lstrip()[:9].upper() == "HIERARCHY":
        raise UnreadableError("it does not start with HIERARCHY")
    if not (motion := _MOTION.search(text)):
        raise UnreadableError("it is cut short, or has no MOTION with Frames and Frame Time")
    joints = _joints(text[: motion.start()])
    frames, (frame_time,) = int(motion[1]), _numbers(motion[2])
    if frames < 2 or not 1 / MOST_FPS <= frame_time <= 1 / LEAST_FPS:
        raise UnreadableError(
            "it needs two frames or more, and a Frame Time in seconds, such as 0.0333"
        )
    values, width = _numbers(text[motion.end() :]), sum(len(j.channels) for j in joints)
    # More frames than it states are let pass, unless its lines show that channels were missed.
    first_line = text[motion.end() :].lstrip().partition("\n")[0].partition("\r")[0].split()
    has_surplus = len(values) > frames * width
    if not width or (has_surplus and (len(values) % width or len(first_line) > width)):
        raise UnreadableError(
            f"its frames do not have the {width} numbers that its joints call for"
        )
    if len(values) < frames * width:
        raise UnreadableError(f"it is cut short, at {len(values) // width:,} of {frames:,} frames")
    if not is_plausible(POSE_BYTES * frames * len(joints), len(text)):
        raise UnreadableError("nearly all of its joints have no channels")
    columns = iter(values[: frames * width].reshape(frames, width).T)

    offsets = np.array([joint.offset for joint in joints], np.float64)
    places = np.tile(offsets, (frames, 1, 1))
    rotations = np.tile(np.eye(3), (frames, len(joints), 1, 1))
    rest = offsets.copy()
    for index, joint in enumerate(joints):
        rest[index] += rest[joint.parent] if index else 0
        for channel, column in zip(joint.channels, columns, strict=False):
            if channel.endswith("POSITION"):
                places[:, index, "XYZ".index(channel[0])] = column
            elif channel.endswith("ROTATION"):
                turn = Rotation.from_euler(channel[0], column[:, None], degrees=True)
                rotations[:, index] @= turn.as_matrix()
    parents = np.array([joint.parent for joint in joints])
    skeleton = Skeleton(tuple(joint.name for joint in joints), parents, rest)
    clip = Clip(
        1 / frame_time, quaternions(rotations), places[:, 0], False, shifts=places - offsets
    )
    return skeleton, clip


def _joints(hierarchy: str) -> list[_Joint]:
    joints: list[_Joint] = []
    opened: list[int] = []
    for statement in _STATEMENT.finditer(hierarchy):
        if statement["kind"] and joints and not opened:
            raise UnreadableError("it holds more than one skeleton")
        if not opened and (statement["kind"] or "").upper() != "ROOT":
            raise UnreadableError("its braces do not match")
        if statement["kind"]:
            ends = statement["kind"].upper().startswith("END")
            name = f"{joints[opened[-1]].name}_end" if ends else statement["name"].strip()
            joints.append(_Joint(name, opened[-1] if opened else -1))
            opened.append(len(joints) - 1)
        elif statement["offset"]:
            joints[opened[-1]].offset = _numbers(statement["offset"])
        elif statement["count"]:
            joint = joints[opened[-1]]
            joint.channels = statement["channels"].upper().split()
            if len(joint.channels) != int(statement["count"]):
                raise UnreadableError(
                    f"the channels of {joint.name} are not positions and rotations"
                )
        elif (joint := joints[opened.pop()]).offset is None:
            raise UnreadableError(f"{joint.name} has no OFFSET of three numbers")
    if opened or not joints:
        raise UnreadableError("its braces do not match")
    return joints


def _numbers(text: str) -> Array:
    """Some exporters write decimal commas."""
    try:
        numbers = np.array(text.replace(",", ".").split(), np.float64)
    except ValueError:
        raise UnreadableError(
            "it has text where a number belongs, or is cut short in one"
        ) from None
    check_sound(numbers)
    return numbers
