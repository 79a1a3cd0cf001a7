"""A bare head as a stack of rings, turned and stretched until its features lie on the drawn ones.

It is symmetric, so whatever the picture shows of one half can stand for the other.
"""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.head_plan import HeadPlan, opened
from inkwalk.hero.head_view import PLAN, HeadView
from inkwalk.ink.rasters import ramp

LEVELS = PLAN[:, 0, 1]
USUAL_EYES, USUAL_CHIN = -0.2, -1.08
WIDTH, DEPTH = 0.82, 0.9
JAW = (0.55, 0.5, 0.33)
"""At the chin: the rings' width and depth as shares of the skull's, and how far ahead they lie."""
HAIR_THICKNESS = 0.06
NOSE_AND_EARS = 0.26
"""The radius of the largest bump that is not part of the skull's outline."""
SQUARENESS = ((0.85, 1.35), (2.5, 1.5))
"""By yaw. A flat face spreads a drawing evenly; a keel brings a profile's eye round to the front."""
STRETCHES = (0.68, 1.55)
JUTTING = ((0.75, 0.95), (0, 0.3))
USUAL_EYE_GAP = 0.46
"""From the midline, as a share of the ring's half width."""
NOSE_LENGTH = 0.11
PROFILE = 1.1
"""Beyond this yaw, nose and mouth are drawn only in the outline."""
MOST_NOD = 0.2
FITTED_YAW_DOUBT = 0.45
YAWS = np.linspace(-np.pi / 2, np.pi / 2, 49)


@dataclass(frozen=True)
class Skull:
    """In head space. Rings lie at `LEVELS`, and shrink towards chin and crown."""

    widths: Float[Array, " levels"]
    depths: Float[Array, " levels"]
    middles: Float[Array, " levels"]
    squareness: float
    """The exponent of the rings' front halves."""
    chin: float
    nose_level: float
    eye_level: float
    crown: float
    eye_gap: float = USUAL_EYE_GAP * WIDTH

    @property
    def face_length(self) -> float:
        return self.eye_level - self.chin

    def ring(self, level: float) -> tuple[float, float, float]:
        """Half width, half depth and middle."""
        width, depth, middle = self._rings(np.array(level))
        fullness = np.sqrt(max(1 - self._closing(np.array(level)).item() ** 2, 1e-4))
        return float(width * fullness), float(depth * fullness), float(middle)

    def on_face(self, across: float, level: float) -> Vector:
        width, depth, middle = self.ring(level)
        ahead = max(1 - abs(across / width) ** self.squareness, 0) ** (1 / self.squareness)
        return np.array([across, level, middle + depth * ahead])

    def distances(self, grid: Float[Array, "x y z 3"], voxel: float) -> Float[Array, "x y z"]:
        """Signed, and exact only near the surface."""
        x, y, z = grid[:, :1, :1, 0], grid[:1, :, :1, 1], grid[:1, :1, :, 2]
        width, depth, middle = (each.astype(np.float32) for each in self._rings(y))
        power = np.where(z > middle, self.squareness, 2).astype(np.float32)
        ring = (np.abs(x / width) ** power + np.abs((z - middle) / depth) ** power) ** (1 / power)
        level = np.hypot(ring, self._closing(y))
        slope = np.linalg.norm(np.gradient(level, voxel), axis=0)
        return np.asarray((level - 1) / np.maximum(slope, 0.5), np.float32)

    def outline(self, yaw: float) -> tuple[Array, Array]:
        """Each ring's left and right ends, seen at this yaw."""
        sin, cos = np.sin(yaw), np.cos(yaw)
        across, along = self.widths * abs(cos), self.depths * abs(sin)
        dual = self.squareness / (self.squareness - 1)
        ahead, behind = (across**dual + along**dual) ** (1 / dual), np.hypot(across, along)
        left, right = (behind, ahead) if sin > 0 else (ahead, behind)
        return self.middles * sin - left * self.fullness, self.middles * sin + right * self.fullness

    @property
    def fullness(self) -> Float[Array, " levels"]:
        return np.asarray(np.sqrt((1 - self._closing(LEVELS) ** 2).clip(0)))

    def _rings(self, levels: Array) -> list[Array]:
        rings = (self.widths, self.depths, self.middles)
        return [np.asarray(np.interp(levels, LEVELS, each)) for each in rings]

    def _closing(self, levels: Array) -> Array:
        """Zero at the eyes, and one at chin and crown."""
        down = ((self.eye_level - levels) / self.face_length).clip(0)
        up = ((levels - self.eye_level) / (self.crown - self.eye_level)).clip(0)
        return np.asarray(down**2.3 + up**1.35)


def fit_skull(view: HeadView, plan: HeadPlan) -> tuple[Skull, HeadView]:
    """The skull, and the view with the turn at which that agrees best with the drawing."""
    if view.nod:  # A bowed head's outline is all hair.
        return _usual_skull(view, plan), view
    core = opened(plan.outline, NOSE_AND_EARS)
    inner, outer = _row_ends(core & opened(plan.skin, 0.15)), _row_ends(core)
    if not view.shows_face:
        inner = _row_ends(np.zeros_like(core))
    if not len(view.eyes):
        return _stretched(_usual_skull(view, plan), view.yaw, inner, outer), view
    views = [replace(view, yaw=yaw, nod=_nod(view.eyes, yaw)) for yaw in YAWS]
    skulls = [_stretched(_usual_skull(each, plan), each.yaw, inner, outer) for each in views]
    misses, gaps = np.array([_miss(*each) for each in zip(skulls, views, strict=True)]).T
    if len(view.eyes) == 1 and _nose_breaks_outline(view, outer):
        misses[np.abs(YAWS) < PROFILE] = np.inf
    best = int((misses + np.log1p(((YAWS - view.yaw) / FITTED_YAW_DOUBT) ** 2)).argmin())
    return replace(skulls[best], eye_gap=float(gaps[best])), views[best]


def _nose_breaks_outline(view: HeadView, outer: tuple[Array, Array]) -> bool:
    left, right = (np.interp(view.noses[:, 1], LEVELS, ends) for ends in outer)
    return bool((np.minimum(view.noses[:, 0] - left, right - view.noses[:, 0]) < 0.05).any())


def _nod(eyes: Array, yaw: float) -> float:
    """The nod that slants level eyes as they are drawn."""
    if len(eyes) < 2:
        return 0.0
    across, up = eyes[1] - eyes[0]
    tan = np.tan(np.clip(yaw, -1.2, 1.2))
    return float(
        np.clip(up * across / (across**2 + 1e-3) * tan / (tan**2 + 0.05), -MOST_NOD, MOST_NOD)
    )


def _usual_skull(view: HeadView, plan: HeadPlan) -> Skull:
    def level(marks: Array, ahead: float, usual: float) -> float:
        if not len(marks):
            return usual
        lowered = ahead * np.cos(view.yaw) * np.sin(view.nod)
        return float((marks[:, 1].mean() + lowered) / np.cos(view.nod))

    eyes = float(np.clip(level(view.eyes, 0.8, USUAL_EYES), -0.75, 0.75))
    lowest = PLAN[..., 1][plan.skin].min(initial=-0.9) if view.legible else USUAL_CHIN
    chin = min(float(np.clip(level(view.chins, 0.55, lowest) - 0.04, -1.8, -0.8)), eyes - 0.5)
    drop = np.clip(
        (eyes - level(view.noses, 0.95, 0.62 * eyes + 0.38 * chin)) / (eyes - chin), 0.2, 0.55
    )
    bald = not (plan.hair | plan.hat).any()
    top = PLAN[..., 1][plan.outline & (np.abs(PLAN[..., 0]) < 0.4)].max() if bald else 0.88
    crown = max(float(top), eyes + 0.8 * (eyes - chin))  # The panel may cut it off.
    jaw = ((eyes - LEVELS) / (eyes - chin)).clip(0, 1) ** 1.4
    widths, depths = (
        size * (1 + jaw * (end - 1)) for size, end in zip((WIDTH, DEPTH), JAW[:2], strict=True)
    )
    squareness = float(np.interp(abs(view.yaw) * view.shows_face, *SQUARENESS))
    return Skull(
        widths, depths, JAW[2] * jaw, squareness, chin, eyes - drop * (eyes - chin), eyes, crown
    )


def _row_ends(mask: Mask) -> tuple[Array, Array]:
    """Left and right. An empty row runs backwards, from far right to far left."""
    across = PLAN[..., 0]
    return np.where(mask, across, 9).min(axis=1), np.where(mask, across, -9).max(axis=1)


def _stretched(
    skull: Skull, yaw: float, inner: tuple[Array, Array], outer: tuple[Array, Array]
) -> Skull:
    """Rings that cover the drawn skin and stay inside the drawn hair."""
    sin, cos = np.sin(yaw), np.cos(yaw)
    # Above the brow a narrow outline is more often a cropped picture than a narrow skull.
    sure = skull.fullness**2 * (outer[1] > outer[0])
    sure *= np.where(inner[1] > inner[0], 1, ramp(LEVELS - skull.eye_level, 0.9, 0.4))
    spread = ndimage.gaussian_filter1d(sure, 3) + 0.02
    stretch, shift, usual = np.zeros(len(LEVELS)), np.zeros(len(LEVELS)), skull
    for _ in range(4):
        left, right = skull.outline(yaw)
        to_left = np.minimum(np.maximum(left, outer[0] + HAIR_THICKNESS), inner[0] - 0.02)
        to_right = np.maximum(np.minimum(right, outer[1] - HAIR_THICKNESS), inner[1] + 0.02)
        wider = np.log((to_right - to_left).clip(0.1) / (right - left).clip(0.1))
        aside = (to_right + to_left - right - left) / 2
        wider, aside = ndimage.gaussian_filter1d(np.array([wider, aside]) * sure, 3) / spread
        stretch = np.clip(stretch + wider, *np.log(STRETCHES))
        shift = np.clip(shift + aside * sin / (sin**2 + 0.3), -0.3, 0.3)
        skull = replace(
            usual,
            widths=usual.widths * np.exp(stretch * cos**2),
            depths=usual.depths * np.exp(stretch * sin**2),
            middles=usual.middles + shift,
        )
    # Only a profile can show that a jaw or a brow juts out beyond the eyes.
    foremost = skull.on_face(0, skull.eye_level)[2] + np.interp(abs(sin), *JUTTING)
    jut = (skull.middles + skull.depths * skull.fullness - foremost).clip(0)
    return replace(skull, middles=skull.middles - ndimage.gaussian_filter1d(jut, 2))


def _miss(skull: Skull, view: HeadView) -> tuple[float, float]:
    """How badly the features lie at this yaw, and how far the eyes are from the midline."""
    sin, cos = np.sin(view.yaw), np.cos(view.yaw)
    width, depth, middle = skull.ring(skull.eye_level)
    gaps = np.linspace(0.15, 0.8, 53)
    ahead = middle + depth * (1 - gaps**skull.squareness) ** (1 / skull.squareness)
    eyes = np.array([ahead * sin + side * gaps * width * cos for side in (-1, 1)])
    if len(view.eyes) == 2:
        astray = ((eyes - np.sort(view.eyes[:, :1], axis=0)) ** 2).sum(axis=0) / 0.05**2
    else:  # A lone eye is usually the near one.
        far = 2.0 * (np.array([[-1], [1]]) * sin > 0.2) + 99 * ([[-sin], [sin]] > np.array(0.9))
        astray = ((eyes - view.eyes[0, 0]) ** 2 / 0.05**2 + far).min(axis=0)
    astray += 4 * np.log1p(((gaps - USUAL_EYE_GAP) / 0.18) ** 2)
    nose = (skull.on_face(0, skull.nose_level)[2] + NOSE_LENGTH / 2) * sin
    chin = skull.on_face(0, skull.chin + 0.04)[2] * sin
    others = np.r_[
        (view.noses[:, 0].clip(-1.3, 1.3) - nose) / 0.08,
        (view.chins[:, 0] - chin) / 0.15,
    ]
    return float(astray.min() + 4 * np.log1p(others**2 / 4).sum()), gaps[astray.argmin()] * width
