"""One dog in D-SMAL's terms, and fitting it by gradient descent."""

from collections.abc import Callable

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from inkwalk.arrays import Array
from inkwalk.hero.dsmal.file import JOINTS, Dsmal
from inkwalk.rig.skeleton import QUADRUPED_FORELEGS, QUADRUPED_HIND_LEGS

NAMES = (
    *("hips", "pelvis", "spine", "back", "spine_2", "ribs", "chest"),
    *QUADRUPED_FORELEGS["left"],
    *QUADRUPED_FORELEGS["right"],
    *("neck", "head"),
    *QUADRUPED_HIND_LEGS["left"],
    *QUADRUPED_HIND_LEGS["right"],
    *(f"tail_{number}" for number in range(1, 8)),
    *("jaw", "left_ear", "right_ear"),
)
"""Its joints, by our names where they have our roles."""
LEGS, TAIL, EARS = [*range(7, 15), *range(17, 25)], list(range(25, 32)), [33, 34]
LIMBS = (
    *((LEGS, [1]), (LEGS, [0, 2]), (TAIL, [2]), (TAIL, [0, 1])),
    *((EARS, [0]), (EARS, [1]), ([16, 32], [2])),
)
"""The joints and the axes that each of its seven limb scales stretches."""
MOST_SHAPES = 30
SHAPE_DOUBT, LIMB_DOUBT = 2e-6, 1e-4
"""Against a mean squared miss, in body lengths."""
ITERATIONS = 40


class Dog:
    def __init__(self, model: Dsmal) -> None:
        above, lineage = torch.tensor([JOINTS, *model.parents[1:], JOINTS]), torch.eye(JOINTS)
        for joint in range(1, JOINTS):
            lineage[joint] += lineage[above[joint]]
        self._lineage, self._ancestors = lineage, [above]
        """One, two, four and more joints up. Past the root there is a joint that never turns."""
        while (above := above[above]).min() < JOINTS:
            self._ancestors.append(above)
        self._template, self._shapes, self._regressor, self._weights = (
            torch.tensor(part, dtype=torch.float32)
            for part in (
                model.template,
                model.shapes[..., :MOST_SHAPES],
                model.regressor,
                model.weights,
            )
        )
        self._stretches = torch.zeros(JOINTS, 3, len(LIMBS))
        for limb, (joints, axes) in enumerate(LIMBS):
            self._stretches[torch.tensor(joints)[:, None], axes, limb] = 1
        self.shape, self.limbs = torch.zeros(self._shapes.shape[2]), torch.zeros(len(LIMBS))
        self.pose = torch.zeros(JOINTS, 3)
        """Rotation vectors."""
        self.offsets = torch.zeros_like(self._template)
        self.place = torch.zeros(4)
        """Its translation, and the logarithm of its scale."""

    def posed(self) -> tuple[Float[Tensor, "vertices 3"], Float[Tensor, "35 3"]]:
        """Vertices and joints."""
        rest, maps, shifts, joints = self._rigged()
        return (maps @ rest[..., None])[..., 0] + shifts, joints

    def offset_to(self, wanted: Float[Array, "vertices 3"]) -> None:
        """Takes what still parts it from `wanted` into its resting shape."""
        misses = torch.tensor(wanted, dtype=torch.float32) - self.posed()[0]
        self.offsets += (torch.linalg.pinv(self._rigged()[1], rtol=0.2) @ misses[..., None])[..., 0]

    def fit(self, miss: Callable[[Tensor, Tensor], Tensor], stiffness: float) -> None:
        """Lessens `miss(vertices, joints)`. `stiffness` draws the pose to a standing one."""
        # L-BFGS starts with one step size for all, and a shape coefficient moves far less.
        units = {"shape": 10.0, "limbs": 1.0, "pose": 2.0, "place": 0.2}
        steps = {name: (getattr(self, name) / by).requires_grad_() for name, by in units.items()}
        solver = torch.optim.LBFGS(
            steps.values(),
            max_iter=ITERATIONS,
            tolerance_change=1e-12,
            line_search_fn="strong_wolfe",
        )

        def loss() -> Tensor:
            vars(self).update({name: steps[name] * by for name, by in units.items()})
            total = miss(*self.posed()) + stiffness * self.pose[1:].square().sum()
            total = total + SHAPE_DOUBT * self.shape.square().sum()
            total = 100 * (total + LIMB_DOUBT * self.limbs.square().sum())
            solver.zero_grad()
            total.backward()
            return total.detach()

        with torch.enable_grad():
            solver.step(loss)
        vars(self).update({name: steps[name].detach() * by for name, by in units.items()})

    def _rigged(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The resting vertices, the linear map and the shift of each, and the posed joints."""
        rest = self._template + self._shapes @ self.shape + self.offsets
        pivots = self._regressor @ rest
        local = torch.linalg.matrix_exp(
            torch.linalg.cross(torch.eye(3)[None], self.pose[:, None], dim=2)
        )
        sizes = (self._stretches @ self.limbs + self.place[3]).exp()
        # Each round doubles the run of ancestors whose turns a joint has taken in.
        turns = torch.cat([local, torch.eye(3)[None]])
        for above in self._ancestors:
            turns = turns[above] @ turns
        maps, parents = turns[:-1] * sizes[:, None], self._ancestors[0][1:-1]
        arms = (maps[parents] @ (pivots[1:] - pivots[parents])[..., None])[..., 0]
        root = pivots[:1] * self.place[3].exp() + self.place[:3]
        places = self._lineage @ torch.cat([root, arms])
        shifts = places - (maps @ pivots[..., None])[..., 0]
        blended = (self._weights @ maps.reshape(-1, 9)).reshape(-1, 3, 3)
        return rest, blended, self._weights @ shifts, places


def squared_miss(points: Tensor, wanted: Array) -> Tensor:
    return (points - torch.from_numpy(wanted.astype(np.float32))).square().sum(dim=1).mean()
