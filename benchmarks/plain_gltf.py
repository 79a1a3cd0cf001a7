"""glTF skinning straight from the specification: slow, and sharing no posing code with Inkwalk."""

from pathlib import Path

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from inkwalk.rig.asset_file import open_gltf
from inkwalk.splats.accessors import read_accessor


class PlainGltf:
    def __init__(self, path: Path) -> None:
        self.document = open_gltf(path.read_bytes(), path.parent)

    def read(self, index: int) -> np.ndarray:
        return read_accessor(self.document, index).astype(float)

    def vertices(self, animation: int | None = None, seconds: float = 0.0) -> np.ndarray:
        """Of every primitive, depth first, as a viewer shows them."""
        document, moved, world = self.document, {}, {}
        if animation is not None:
            clip = document.animations[animation]
            for channel in clip.channels:
                value = self._sample(clip.samplers[channel.sampler], seconds)
                moved[channel.target.node, channel.target.path] = value

        def visit(index: int, above: np.ndarray) -> None:
            node, local = document.nodes[index], np.eye(4)
            turn = moved.get((index, "rotation"), node.rotation or [0, 0, 0, 1])
            scale = moved.get((index, "scale"), node.scale or [1, 1, 1])
            local[:3, :3] = Rotation.from_quat(turn).as_matrix() @ np.diag(scale)
            local[:3, 3] = moved.get((index, "translation"), node.translation or 0)
            world[index] = above @ (np.reshape(node.matrix, (4, 4)).T if node.matrix else local)
            for child in node.children:
                visit(child, world[index])

        for root in document.scenes[document.scene or 0].nodes:
            visit(root, np.eye(4))
        return np.vstack(
            [
                self._placed(index, vars(primitive.attributes), world)
                for index in world
                if document.nodes[index].mesh is not None
                for primitive in document.meshes[document.nodes[index].mesh].primitives
            ]
        )

    def _placed(self, index: int, attributes: dict, world: dict) -> np.ndarray:
        points = np.pad(self.read(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
        if self.document.nodes[index].skin is None:
            return points @ world[index][:3].T
        skin = self.document.skins[self.document.nodes[index].skin]
        inverses = self.read(skin.inverseBindMatrices).reshape(-1, 4, 4).mT
        matrices = np.array([world[joint] for joint in skin.joints]) @ inverses
        total = np.zeros_like(points)
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            joints = self.read(attributes[name]).astype(int)
            weights = self.read(attributes[name.replace("JOINTS", "WEIGHTS")])
            total += np.einsum("vk,vkij,vj->vi", weights, matrices[joints], points)
        return total[:, :3] / total[:, 3:]

    def _sample(self, sampler, seconds: float) -> np.ndarray:
        times, values = self.read(sampler.input)[:, 0], self.read(sampler.output)
        seconds = np.clip(seconds, times[0], times[-1])
        if len(times) == 1:
            return values[len(values) // 2]
        key = np.flatnonzero(times <= seconds + 1e-6)[-1]
        if sampler.interpolation == "STEP":
            return values[key]
        if sampler.interpolation == "CUBICSPLINE":
            key = min(key, len(times) - 2)
            value, leaving, arriving, later = values[3 * key + 1 : 3 * key + 5]
            span = times[key : key + 2]
            return CubicHermiteSpline(span, [value, later], [leaving, arriving])(seconds)
        if values.shape[1] == 4:
            return Slerp(times, Rotation.from_quat(values))(seconds).as_quat()
        return np.array([np.interp(seconds, times, column) for column in values.T])
