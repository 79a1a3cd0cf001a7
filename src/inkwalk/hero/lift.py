"""From cut-out pictures to a solid, painted, animated hero."""

from collections.abc import Sequence

from inkwalk.arrays import Rgba
from inkwalk.hero.animals.animal import sculpt_animal
from inkwalk.hero.dsmal.file import Dsmal
from inkwalk.hero.figurine import Figurine
from inkwalk.hero.fit import fit_body
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.inflate.shape import is_other_shape, sculpt_shape, shape_joints
from inkwalk.hero.likeness.match import dress_to_match
from inkwalk.hero.people.person import sculpt_person
from inkwalk.rig.hero import Hero
from inkwalk.schema import BodyKind


def lift_hero(cutout: Rgba, body: BodyKind) -> Hero:
    """The figure in `cutout`, which is transparent around it, as a hero."""
    return lift_fits([fit_body(cutout, body)])


def lift_fits(fits: Sequence[Fit], dsmal: Dsmal | None = None) -> Hero:
    """The hero for a body that is already laid over its pictures. The first is its source."""
    if dsmal is None:
        return dress_to_match(sculpt(fits))
    from inkwalk.hero.dsmal.rebuild import rebuilt_on

    return dress_to_match(rebuilt_on(dsmal, sculpt_animal(fits)))


def sculpt(fits: Sequence[Fit]) -> Figurine:
    if is_other_shape(fits[0]):
        return sculpt_shape(fits[0])
    return sculpt_person(fits) if fits[0].body.kind == "biped" else sculpt_animal(fits)


def sculpted_joints(fit: Fit) -> dict[str, tuple[int, tuple[float, float]]]:
    """For each joint that `sculpt` gives, its parent's number and its pixel in the cut-out."""
    if is_other_shape(fit):
        return shape_joints(fit)
    joints = zip(fit.joint_pixels().items(), fit.body.parents.tolist(), strict=True)
    return {name: (parent, pixel) for (name, pixel), parent in joints}
