"""Rebuilds a named foreign skeleton on our plan, without changing how its own clips look."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.errors import InkwalkError
from inkwalk.motion import roles
from inkwalk.motion.flesh import Points
from inkwalk.motion.mapping.tree import Tree
from inkwalk.motion.notation import ease
from inkwalk.motion.turns import length
from inkwalk.rig.clip import Clip, clip_from_bones, frame_bones
from inkwalk.rig.glb_parts import MOST_JOINTS
from inkwalk.rig.hero import Hero, Mesh, Skin
from inkwalk.rig.influences import strongest
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind

BLEND = 0.2
"""Of the bone that a new joint divides: the length over which flesh passes to it."""


@dataclass(frozen=True)
class _Division:
    """A new joint takes over the flesh beyond it on an old one's bone."""

    old: int
    new: int
    place: Vector
    bone: Vector


class Graft:
    """Makes the hips the root, hangs each role from its own parent, and adds those that lack."""

    def __init__(self, skeleton: Skeleton, body: BodyKind, mesh: Mesh) -> None:
        if missing := [name for name in roles.essential(body) if name not in skeleton.names]:
            raise InkwalkError(f"The skeleton has no {', '.join(missing)}, so it cannot act.")
        self._old, self._tree = skeleton, Tree(skeleton, mesh)
        self._names, self._points = list(skeleton.names), list(self._tree.points)
        self._parents, self._sources = list(self._tree.parents), list(range(len(self._names)))
        self._divisions: list[_Division] = []
        for name, above, below in (("spine", "hips", "chest"), ("neck", "chest", "head")):
            if name not in self._names:
                ends = [self._points[self._names.index(end)] for end in (above, below)]
                self._add(name, self._names.index(above), np.mean(ends, axis=0))
        for part, pair in roles.LIMBS[body].items():
            for limb in pair.values():
                self._complete(part, limb)
        if len(self._names) > MOST_JOINTS:
            raise InkwalkError(f"The skeleton needs over {MOST_JOINTS} joints. Remove a few.")
        self._hang(body)
        order = [self._names.index("hips")]
        for joint in order:
            order += [child for child, parent in enumerate(self._parents) if parent == joint]
        self._places = np.argsort(order)
        self.follows = np.array(self._sources)[order]
        """For each new joint, the old one whose bone it shares."""
        self.skeleton = Skeleton(
            tuple(self._names[joint] for joint in order),
            np.array([-1, *self._places[np.array(self._parents)[order[1:]]]]),
            np.array(self._points)[order].astype(np.float32),
        )

    def skin(self, skin: Skin, points: Points) -> Skin:
        joints, shares = skin.joints.astype(np.intp), skin.shares
        for each in self._divisions:
            along = (points - each.place) @ each.bone / max(each.bone @ each.bone, 1e-12)
            taken = shares * (joints == each.old) * ease(along / BLEND + 0.5)[:, None]
            joints = np.column_stack([joints, np.full(len(joints), each.new)])
            shares = np.column_stack([shares - taken, taken.sum(axis=1)])
        return strongest(self._places[joints], shares)

    def mesh(self, mesh: Mesh) -> Mesh:
        return replace(mesh, skin=self.skin(mesh.skin, mesh.vertices))

    def clip(self, clip: Clip) -> Clip:
        bones = frame_bones(self._old, clip)[:, self.follows]
        posed = clip_from_bones(self.skeleton, bones, clip.fps, clip.loop)
        moved = ("rotations_xyzw", "root_positions", "shifts", "scales")
        return replace(clip, **{name: getattr(posed, name) for name in moved})

    def _add(self, name: str, parent: int, place: Vector) -> int:
        self._names.append(name)
        self._points.append(place)
        self._parents.append(parent)
        self._sources.append(self._sources[parent])
        return len(self._names) - 1

    def _complete(self, part: str, limb: tuple[str, ...]) -> None:
        shares = (*roles.PROPORTIONS[part], 0.0)
        for place in (place for place, name in enumerate(limb) if name not in self._names):
            above = self._names.index(limb[place - 1])
            later = next((i for i in range(place, len(limb)) if limb[i] in self._names), len(limb))
            start = self._points[above]
            end = self._points[self._names.index(limb[later])] if limb[later:] else self._end(above)
            share = (shares[place - 1] - shares[place]) / (shares[place - 1] - shares[later])
            children = [child for child, parent in enumerate(self._parents) if parent == above]
            fingers = np.array(self._points)[children]
            at_fingers = part == "arm" and len(children) >= 3
            point = fingers.mean(axis=0) if at_fingers else start + share * (end - start)
            new = self._add(limb[place], above, point)
            self._divisions.append(_Division(above, new, point, end - start))
            for child, position in zip(children, fingers, strict=True):
                if length(position - point) < length(position - start):
                    self._parents[child] = new

    def _end(self, joint: int) -> Vector:
        """The middle of the furthest flesh that a joint carries."""
        source = self._sources[joint]
        flesh = self._tree.flesh(self._tree.branch(source))
        reaches = length(flesh - self._points[source])
        end: Vector = flesh[reaches >= 0.85 * reaches.max()].mean(axis=0)
        return end

    def _hang(self, body: BodyKind) -> None:
        """A joint keeps its parent if that leads, past joints without a role, to the right one."""
        ancestry, names, parents = roles.ancestry(body), self._names, list(self._parents)
        self._parents[0] = names.index("hips")
        for joint, name in enumerate(names):
            if name in ancestry:
                wanted = [-1, *(names.index(n) for n in ancestry[name] if n in names)][-1]
                above = parents[joint]
                while above >= 0 and names[above] not in ancestry:
                    above = parents[above]
                self._parents[joint] = parents[joint] if above == wanted >= 0 else wanted


def grafted(hero: Hero) -> Hero:
    """The hero on a skeleton that actions can be baked for: itself, if it has one."""
    if _is_ours(hero.skeleton, hero.body):
        return hero
    graft = Graft(hero.skeleton, hero.body, hero.mesh)
    return replace(
        hero,
        skeleton=graft.skeleton,
        skin=graft.skin(hero.skin, hero.splats.means),
        mesh=graft.mesh(hero.mesh),
        clips={name: graft.clip(clip) for name, clip in hero.clips.items()},
    )


def _is_ours(skeleton: Skeleton, body: BodyKind) -> bool:
    ancestry, names = roles.ancestry(body), skeleton.names
    if names[0] != "hips" or not set(names) >= set(roles.required(body)):
        return False
    above: list[list[str]] = [[]]
    for parent in skeleton.parents[1:]:
        above.append(above[parent] + [names[parent]] * (names[parent] in ancestry))
    return all(
        line == [each for each in ancestry[name] if each in names]
        for name, line in zip(names, above, strict=True)
        if name in ancestry
    )
