"""A figure's joints against the keypoints that were published with its picture, sides ignored."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import yaml
from PIL import Image
from scipy.optimize import linear_sum_assignment

from inkwalk.rig.clip import clip_bones, move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.source import AS_DRAWN

REACH = 0.15  # Of the square root of the mask's area.

# Our joint for each published name. Both are given without their side.
STANFORD_EXTRA = {
    "front leg: paw": "front_paw",
    "front leg: middle joint": "wrist",
    "front leg: top": "elbow",
    "rear leg: paw": "hind_paw",
    "rear leg: middle joint": "hock",
    "rear leg: top": "knee",
    "tail start": "tail_1",
    "tail end": "tail_6",
    "base of ear": "ear",
    "ear tip": "ear_tip",
    "nose": "nose",
    "chin": "chin",
    "eye": "head",
    "withers": "scapula",
    "throat": "neck_2",
}
# Its "torso" lies between the shoulders, its "neck" in the face, and its "root" repeats its "hip".
ANIMATED_DRAWINGS = {
    "hip": "hips",
    "torso": "neck",
    "neck": "head",
    "_shoulder": "UpperArm",
    "_elbow": "LowerArm",
    "_hand": "Hand",
    "_hip": "UpperLeg",
    "_knee": "LowerLeg",
    "_foot": "Foot",
    "_hip_f": "elbow",
    "_knee_f": "wrist",
    "_foot_f": "front_paw",
    "_hip_b": "knee",
    "_knee_b": "hock",
    "_foot_b": "hind_paw",
}

Joints = Mapping[str, tuple[float, float]]


def hero_joints(hero: Hero) -> Joints:
    """The skeleton's joints in the pose `as_drawn`, in the pixels of the whole picture."""
    skeleton, source = hero.skeleton, hero.source
    bones = clip_bones(skeleton, hero.clips[AS_DRAWN], 0)
    in_cutout = source.camera.project(move_points(bones, skeleton.rest_positions))[0]
    box = np.array(source.box_xywh)
    return dict(
        zip(skeleton.names, box[:2] + in_cutout * box[2:] / source.camera.size, strict=True)
    )


def keypoint_errors(picture: Path, joints: Joints) -> list[tuple[str, float]]:
    """For each published point, our joint's name and its distance: a hit is at most 1.

    No joint answers for two points. Empty if nothing was published.
    """
    published, mask = _published(picture)
    if not published:
        return []
    reach = REACH * np.sqrt(np.count_nonzero(np.array(Image.open(mask).convert("L")) > 127))
    errors = []
    for name, points in published.items():
        ours = [xy for joint, xy in joints.items() if _sideless(joint).lstrip("_") == name]
        gaps = np.linalg.norm(np.array(points)[:, None] - np.reshape(ours, (-1, 2)), axis=-1)
        paired = gaps[linear_sum_assignment(gaps)] / reach
        errors += [(name, float(gap)) for gap in paired]
        errors += [(name, np.inf)] * (len(points) - len(paired))
    return errors


def _published(picture: Path) -> tuple[dict[str, list[list[float]]], Path]:
    """The points for each of our joints, and the mask's file."""
    points = defaultdict(list)
    photo, drawing = picture.with_suffix(".keypoints.json"), picture.with_name("char_cfg.yaml")
    if photo.exists():
        for name, (x, y, visible) in json.loads(photo.read_text())["keypoints"].items():
            if visible:
                points[STANFORD_EXTRA[" ".join(_sideless(name.lower()).split())]].append([x, y])
        return points, picture.with_suffix(".mask.png")
    for joint in yaml.safe_load(drawing.read_text())["skeleton"] if drawing.exists() else ():
        if joint["parent"]:
            points[ANIMATED_DRAWINGS[_sideless(joint["name"])]].append(joint["loc"])
    return points, picture.with_name("mask.png")


def _sideless(name: str) -> str:
    return name.replace("left", "").replace("right", "")
