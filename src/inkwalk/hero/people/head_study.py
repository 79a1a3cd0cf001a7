"""What each picture of a person says of the head, and which says most of the face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkwalk.hero.people.head_plan import HeadPlan, plan_head
from inkwalk.hero.people.head_view import HeadView, view_head
from inkwalk.hero.people.skull import Skull
from inkwalk.hero.people.skull_fit import fit_skull
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.sight import EXPOSURES

BETTER_FACE = 1.5
"""Another picture gives the face if it shows it this much more clearly than the first."""
FINEST_FACE = 60
"""A head radius in pixels, beyond which a picture has more detail than splats can hold."""


@dataclass(frozen=True)
class HeadStudy:
    view: HeadView
    plan: HeadPlan
    skull: Skull


def study_heads(drawings: Sequence[Drawing]) -> list[HeadStudy]:
    """One for each drawing, all lit as the first is."""
    first, *others = map(view_head, drawings)
    studies = []
    for view in (first, *(_lit_like(first, other) for other in others)):
        plan = plan_head(view)
        skull, turned = fit_skull(view, plan)
        studies.append(HeadStudy(turned, plan, skull))
    return studies


def clearest_face(studies: Sequence[HeadStudy]) -> HeadStudy:
    def clarity(study: HeadStudy) -> float:
        view = study.view
        seen = view.shows_face * (0.3 + view.legible) * (1 + len(view.eyes))
        merit = seen * min(view.drawn_radius, FINEST_FACE) * (1.3 + np.cos(view.yaw))
        return float(merit * (BETTER_FACE if study is studies[0] else 1))

    return max(studies, key=clarity)


def _lit_like(first: HeadView, view: HeadView) -> HeadView:
    faces = first.shows_face and view.shows_face
    wanted, own = (each.skin if faces else each.hair for each in (first, view))
    # The constant keeps black hair, which tells nothing of the light, from having a say.
    gain = np.clip((wanted + 0.3) / (own + 0.3), *EXPOSURES)
    skin, hair = (np.minimum(colour * gain, 1) for colour in (view.skin, view.hair))
    return replace(view, drawing=view.drawing.exposed(gain), skin=skin, hair=hair)
