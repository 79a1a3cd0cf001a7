"""An action's layers, added up into one track for each control."""

from collections import defaultdict

import numpy as np

from inkwalk.motion.notation import Action, Pose, Track


class Controls:
    """An action's controls at given times."""

    def __init__(self, action: Action, time: Track) -> None:
        self.time = time
        self._tracks: dict[str, Track] = defaultdict(lambda: np.zeros_like(time))
        self.unread: set[str] = set()
        """What the action names and nothing has asked for: a misspelling, once baking is over."""
        self._read: dict[tuple[str, str], Track] = {}
        for layer in action.layers:
            for pose, weight in layer.weighted_poses(time):
                self.add(pose, weight)

    def add(self, pose: Pose, weight: Track) -> None:
        for control, value in pose.items():
            self._tracks[control] += value * weight
        self.unread.update(pose)
        self._read.clear()

    def amount(self, part: str, verb: str) -> Track:
        """A part with a side also does whatever its pair is told: `left_ear` obeys `ear`."""
        if (track := self._read.get((part, verb))) is None:
            names = {f"{name}.{verb}" for name in (part, part.rpartition("_")[2])}
            self.unread -= names
            tracks = (self._tracks[name] for name in names & self._tracks.keys())
            track = self._read[part, verb] = sum(tracks, np.zeros(len(self.time)))
            track.flags.writeable = False
        return track

    def angle(self, part: str, verb: str) -> Track:
        radians: Track = np.radians(self.amount(part, verb))
        return radians
