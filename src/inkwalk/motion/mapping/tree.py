"""A foreign skeleton as a shape: what hangs from what, and what each joint carries."""

import re
from collections.abc import Collection

import numpy as np

from inkwalk.motion.flesh import Points
from inkwalk.motion.turns import length
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton

NEARER = 0.3
"""A piece this much nearer to a limb's end than to its own parent's flesh is part of that limb."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SIDES = {"left": 1, "l": 1, "right": -1, "r": -1}


class Tree:
    """Joints that move nothing, such as pole targets, have no place among `children`."""

    def __init__(self, skeleton: Skeleton, mesh: Mesh) -> None:
        self.names, self.points = skeleton.names, skeleton.rest_positions.astype(np.float64)
        self.words = [{word.lower() for word in _WORD.findall(name)} for name in self.names]
        self.sides = np.array([np.sign(sum(_SIDES.get(w, 0) for w in ws)) for ws in self.words])
        """As named: 1 for left and -1 for right."""
        self.vertices = mesh.vertices.astype(np.float64)
        strongest = mesh.skin.weights.argmax(axis=1, keepdims=True)
        self.owners = np.take_along_axis(mesh.skin.joints, strongest, axis=1)[:, 0]
        self.size = float(np.ptp(self.vertices, axis=0).max())
        self._weighted = set(np.unique(mesh.skin.joints[mesh.skin.weights > 0]).tolist())
        self.parents: list[int] = skeleton.parents.tolist()
        """With the feet that inverse kinematics hangs on the root put back on their legs."""
        self._link()
        self._mend()

    def lineage(self, joint: int) -> list[int]:
        """From the root down to this joint."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def fork(self, first: int, second: int) -> int:
        """The lowest joint from which both hang."""
        shared = set(self.lineage(second))
        return [joint for joint in self.lineage(first) if joint in shared][-1]

    def path(self, start: int, end: int) -> list[int]:
        up, down = self.lineage(start), self.lineage(end)
        depth = up.index(self.fork(start, end))
        return up[:depth:-1] + down[depth:]

    def branch(self, joint: int) -> list[int]:
        """This joint and all below it."""
        joints = [joint]
        for each in joints:
            joints += self.children[each]
        return joints

    def leaves(self, joint: int = 0) -> list[int]:
        return [each for each in self.branch(joint) if not self.children[each]]

    def flesh(self, joints: Collection[int]) -> Points:
        """The vertices that mainly follow these joints, and the joints themselves."""
        owned = self.vertices[np.isin(self.owners, list(joints))]
        return np.vstack([owned, self.points[list(joints)]])

    def span(self, joints: list[int]) -> float:
        return float(length(np.diff(self.points[joints], axis=0)).sum())

    def called(self, joints: Collection[int], *words: str) -> list[int]:
        return [joint for joint in joints if self.words[joint].intersection(words)]

    def _link(self) -> None:
        self.children: list[list[int]] = [[] for _ in self.parents]
        for joint in sorted({above for j in self._weighted for above in self.lineage(j)} - {0}):
            self.children[self.parents[joint]].append(joint)

    def _mend(self) -> None:
        top = [j for j in self.branch(0) if not self._weighted.intersection(self.lineage(j))] or [0]
        pieces = [child for joint in top for child in self.children[joint] if child not in top]
        if len(pieces) < 2:
            return
        main = max(pieces, key=lambda piece: len(self.branch(piece)))
        bare = top[0] not in self._weighted
        for piece in (piece for piece in pieces if piece != main):
            others = [main] if bare else [other for other in pieces if other != piece]
            hosts = [joint for other in others for joint in self.branch(other)]
            gaps = {host: self._gap(piece, host) for host in hosts}
            host = min(hosts, key=gaps.__getitem__)
            at_end = not self.children[host] and gaps[host] < NEARER * self._gap(piece, 0)
            if (bare or at_end) and piece not in self.lineage(host):
                self.parents[piece] = host
        self._link()

    def _gap(self, joint: int, host: int) -> float:
        return float(length(self.flesh([host]) - self.points[joint]).min())
