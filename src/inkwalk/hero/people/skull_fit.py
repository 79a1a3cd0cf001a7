"""Turning and stretching a skull until its outline and features lie on the drawn ones."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.hero.people.head_plan import HeadPlan, opened
from inkwalk.hero.people.head_view import PLAN, PLAN_STEP, HeadView, on_plan, plan_depth
from inkwalk.hero.people.skull import HAIR_THICKNESS, LEVELS, NOSE_LENGTH, Skull
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.ink.rasters import blur, ramp

USUAL_EYES, USUAL_CHIN = -0.2, -1.08
PLAIN_EYES = (-0.35, -0.05)
WIDTH, DEPTH = 0.82, 0.9
JAW = (0.55, 0.5, 0.33)
"""At the chin: the rings' width and depth as shares of the skull's, and how far ahead they lie."""
NOSE_AND_EARS = 0.26
"""The radius of the largest bump that is not part of the skull's outline."""
SQUARENESS = ((0.85, 1.35), (2.5, 1.5))
"""By yaw. A flat face spreads a drawing evenly; a keel brings a profile's eye to the front."""
STRETCHES = (0.72, 1.55)
JUTTING = ((0.75, 0.95), (0, 0.3))
"""By the sine of the yaw, how far a jaw or a brow may stand ahead of the eyes."""
USUAL_EYE_GAP = 0.46
"""From the midline, as a share of the ring's half width."""
PROFILE = 1.1
"""Beyond this yaw, nose and mouth are drawn only in the outline."""
CROPPED_EYES = 0.4
"""Eyes so high in the head's circle mean that the frame or a balloon cuts off its top."""
NOSE_IN_OUTLINE = ((0.5, 0.8, PROFILE), (20, 2, 0))
"""By yaw, how unlikely it is that the nose breaks the outline."""
MOST_NOD = 0.2
FITTED_YAW_DOUBT = 0.45
SYMMETRY = 14.0
"""What it is worth, in squared standard errors, if every mark on a face has its mirror image."""
YAWS = np.linspace(-np.pi / 2, np.pi / 2, 49)


def fit_skull(view: HeadView, plan: HeadPlan) -> tuple[Skull, HeadView]:
    """The skull, and the view with the turn at which that agrees best with the drawing."""
    if view.nod:  # A bowed head's outline is all hair.
        return _usual_skull(view, plan), view
    core = opened(plan.outline, NOSE_AND_EARS)
    inner, outer = _row_ends(core & opened(plan.skin, 0.22)), _row_ends(core)
    if not view.legible:
        inner = _row_ends(np.zeros_like(core))
    if (view.eyes[:, 1] > CROPPED_EYES).any():
        outer = _row_ends(core | (PLAN[..., 1] > view.eyes[:, 1].mean() + 0.1))
    if not len(view.eyes):
        return _stretched(_usual_skull(view, plan), view.yaw, inner, outer), view
    views = [replace(view, yaw=yaw, nod=_nod(view.eyes, yaw)) for yaw in YAWS]
    skulls = [_stretched(_usual_skull(each, plan), each.yaw, inner, outer) for each in views]
    misses, gaps = np.array([_miss(*each) for each in zip(skulls, views, strict=True)]).T
    marks = _marks(view, plan)
    misses -= SYMMETRY * np.array(
        [_symmetry(*each, marks) for each in zip(skulls, views, strict=True)]
    )
    if len(view.eyes) == 1 and _nose_breaks_outline(view, outer):
        misses += np.interp(np.abs(YAWS), *NOSE_IN_OUTLINE)
    best = int((misses + np.log1p(((YAWS - view.yaw) / FITTED_YAW_DOUBT) ** 2)).argmin())
    return replace(skulls[best], eye_gap=float(gaps[best])), views[best]


def _nose_breaks_outline(view: HeadView, outer: tuple[Array, Array]) -> bool:
    left, right = (np.interp(view.noses[:, 1], LEVELS, ends) for ends in outer)
    return bool((np.minimum(view.noses[:, 0] - left, right - view.noses[:, 0]) < 0.05).any())


def _marks(view: HeadView, plan: HeadPlan) -> Array:
    """How dark the face is drawn, and whether it is face at all, at each point of the plan."""
    within = plan.skin & (plan_depth(plan.outline) > 0.1)
    darkness = (view.skin - view.plan(view.drawing.small)) @ LUMA / (view.skin @ LUMA + 0.1)
    return np.dstack([blur(ramp(darkness, 0.15, 0.7) * within, 1.3), within])


def _symmetry(skull: Skull, view: HeadView, marks: Array) -> float:
    """The share of the face's marks that have a mirror image, less some for those that have not."""
    levels = np.linspace(skull.chin + 0.2, skull.eye_level + 0.15, 20)[:, None]
    points = skull.on_face(np.linspace(-0.7, 0.7, 28) * skull.ring(levels)[0], levels)
    upright = points @ view.upright_from_head.T
    dark, shows = on_plan(marks, upright.reshape(-1, 3)).reshape(20, 28, 2).transpose(2, 0, 1)
    widths = np.gradient(upright[..., 0], axis=1).clip(0) * shows
    paired = np.minimum(widths, widths[:, ::-1]) * np.ptp(levels) / 20
    agreement = np.minimum(dark, dark[:, ::-1]) - 0.25 * np.abs(dark - dark[:, ::-1])
    on_face = (PLAN[..., 1] > levels[0]) & (PLAN[..., 1] < levels[-1])
    return float((paired * agreement).sum() / (marks[on_face, 0].sum() * PLAN_STEP**2 + 0.02))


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
    if not view.legible:  # Its landmarks are guesses.
        eyes = float(np.clip(eyes, *PLAIN_EYES))
    lowest = PLAN[..., 1][plan.skin].min(initial=-0.9) if view.legible else USUAL_CHIN
    chin = min(float(np.clip(level(view.chins, 0.55, lowest) - 0.04, -1.8, -0.8)), eyes - 0.5)
    drop = np.clip(
        (eyes - level(view.noses, 0.95, 0.62 * eyes + 0.38 * chin)) / (eyes - chin), 0.2, 0.55
    )
    bald = not (plan.hair | plan.hat).any()
    top = PLAN[..., 1][plan.outline & (np.abs(PLAN[..., 0]) < 0.4)].max() if bald else 0.88
    crown = max(float(top), eyes + 0.8 * (eyes - chin))  # The panel may cut it off.
    jaw = ((eyes - LEVELS) / (eyes - chin)).clip(0, 1) ** 1.4
    jaw_end, large = np.array(JAW[:2])[:, None], np.clip(eyes - chin, 1, 1.3)
    widths, depths = large * np.array([[WIDTH], [DEPTH]]) * (1 + jaw * (jaw_end - 1))
    squareness = float(np.interp(abs(view.yaw) * view.shows_face, *SQUARENESS))
    return Skull(
        widths,
        depths,
        JAW[2] * jaw,
        squareness,
        chin,
        eyes - drop * (eyes - chin),
        eyes,
        crown,
        USUAL_EYE_GAP * WIDTH,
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
    # Two eyes show their own gap. One far back on the head shows that this is no profile.
    unusual = ((gaps - USUAL_EYE_GAP) / 0.18) ** 2
    astray += 4 * np.log1p(unusual) + 3 * unusual * (gaps > USUAL_EYE_GAP) * (len(view.eyes) == 1)
    nose = (skull.on_face(0, skull.nose_level)[2] + NOSE_LENGTH / 2) * sin
    chin = skull.on_face(0, skull.chin + 0.04)[2] * sin
    others = np.r_[
        (view.noses[:, 0].clip(-1.3, 1.3) - nose) / 0.08,
        (view.chins[:, 0] - chin) / 0.15,
    ]
    return float(astray.min() + 4 * np.log1p(others**2 / 4).sum()), gaps[astray.argmin()] * width
