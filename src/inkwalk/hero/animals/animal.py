"""From fitted pictures to a painted animal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.animals.animal_face import best_portrait, with_animal_face
from inkwalk.hero.animals.face_fit import Face, Marks, find_marks, meet_marks, turned_further
from inkwalk.hero.animals.fluff import curliness, fluffiness
from inkwalk.hero.animals.fur import MOST_TUFTS, coat_depths, fur_flow, grow_tufts
from inkwalk.hero.animals.mouth import opened_to_fit, with_flat_jaw, with_jaw_following, with_mouth
from inkwalk.hero.animals.pelt import paint_pelt
from inkwalk.hero.animals.pigment import white_balance
from inkwalk.hero.animals.tack import with_tack
from inkwalk.hero.bodies.body import Pose, Posed
from inkwalk.hero.figurine import Figurine, Painted, Sitting, Tufts
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.surfaces.colours import commonest_colour
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.mesh import Lens
from inkwalk.hero.surfaces.outline import meet_outline
from inkwalk.hero.surfaces.paint import paint_body
from inkwalk.hero.surfaces.regions import region_shares
from inkwalk.hero.surfaces.sight import Sight, exposed_alike, look_at
from inkwalk.hero.surfaces.surface import BEAD_DENSITY, BodySurface, body_surface, bones_between
from inkwalk.rig.clip import Bones, composed
from inkwalk.rig.skeleton import QUADRUPED_EARS, Skeleton

ANIMAL_HEIGHT = 0.7
LONGEST_ANIMAL = 1.3
"""In metres, nose to rump: a low, long animal is not scaled up to a dog's height."""
VERTICES = 14_000
MESHED_SKULL = 0.25
"""The head is meshed as finely as if its skull had this radius, which is nearly twice a dog's."""
SLEEK = 0.2
"""The fluffiness below which no strand is long enough to show."""
FACE_ATTENTION = 6.0
FACE_REACH = 0.55
"""In skull radii, from an eye or the nose."""


def sculpt_animal(fits: Sequence[Fit]) -> Figurine:
    """`fits` share one shape. The first gives the outline, the carriage and the sitting."""
    fit, body = fits[0], fits[0].body
    pose = _ears_hanging(fit)
    standing = body.pose(fit.shape, pose)
    built = body.pose(fit.shape, _limbs_apart(fit, pose), density=BEAD_DENSITY)
    plain = body_surface(body, built, VERTICES, loose=["jaw"], lens=_head_lens(fit, built))
    face = Face.on(plain, built, fit.species)
    plain = with_flat_jaw(plain, face)
    drawings = [Drawing(each) for each in fits]
    if drawings[0].photo:
        drawings = [drawing.exposed(white_balance(drawing)) for drawing in drawings]
    shares = region_shares(plain, built)
    surfaces, to_drawn, sighted, marks = zip(
        *(_laid_over(plain, built, face, shares, drawing) for drawing in drawings), strict=True
    )
    surface, first = surfaces[0], drawings[0]
    sights, portrait = exposed_alike(surface, sighted), best_portrait(face, drawings, marks)
    sights = _with_one_face(surface, sights, sights[portrait])

    if first.photo:
        frame = Skeleton(body.joint_names, body.parents, built.joint_positions)
        flow = fur_flow(surface.vertices, surface.normals, surface.weights, frame)
        colours = paint_pelt(surface, flow, face, sights, marks)
    else:
        figure = commonest_colour(first.flat[first.mask], first.odds("torso")[first.mask])
        colours = paint_body(surface, built, shares, sights, {"figure": figure})
    colours, worn = with_tack(surface, built, colours, sights)
    colours, firm = with_animal_face(
        surface, face, colours, sights[portrait].drawing, marks[portrait]
    )
    if portrait:
        firm = np.maximum(firm, surface.topology.refine(face.nearness(surface, FACE_REACH)))
    colours = with_mouth(surface, face, colours)

    on_face = face.nearness(surface, FACE_REACH)
    attention = 1 + surface.share("head") * (1 + FACE_ATTENTION * on_face)
    surface = surface.moved(bones_between(built, standing))
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    _, tall, long = np.ptp(surface.vertices[surface.share("tail", "ear") < 0.5], axis=0)
    height = min(ANIMAL_HEIGHT, LONGEST_ANIMAL * tall / long)
    tufts = None
    if first.photo and (fluff := np.mean([fluffiness(each) for each in drawings])) > SLEEK:
        surface, tufts = _furred(surface, skeleton, colours, fluff * (1 - worn), curliness(first))
    sitting = Sitting(fit.cutout, fit.view, composed(to_drawn[0], bones_between(standing, built)))
    pieces, ink = [Painted(surface, colours, attention, firm)], None if first.photo else first.ink
    return Figurine(body.kind, skeleton, pieces, height, ink, sitting, tufts)


def _laid_over(
    surface: BodySurface, built: Posed, face: Face, shares: Array, drawing: Drawing
) -> tuple[BodySurface, Bones, Sight, Marks]:
    """The surface shaped and posed to one picture, and what that shows of it."""
    to_drawn = bones_between(built, drawing.fit.posed())
    shown = surface.share(*{"tail", "foreleg", "hind_leg"} - drawing.fit.seen) < 0.5
    marks = find_marks(surface, face, to_drawn, drawing)
    to_drawn = turned_further(surface, face, to_drawn, marks)
    surface, to_drawn = meet_marks(surface, face, to_drawn, drawing, marks)
    swollen = meet_outline(surface, to_drawn, drawing, shown)
    surface = with_jaw_following(_with_slim_muzzle(swollen, surface), surface)
    surface, to_drawn = meet_marks(surface, face, to_drawn, drawing, marks)
    if drawing.photo:
        to_drawn, mouth = opened_to_fit(surface, face, to_drawn, drawing, marks)
        marks = replace(marks, mouth=mouth)
    registered = face.nearness(surface, FACE_REACH / 2) * marks.sureness.max()
    sight = look_at(surface, shares, to_drawn, drawing, shown, registered)
    head = to_drawn[surface.body.joint_names.index("head"), 2, :3] @ face.axes
    return surface, to_drawn, sight, replace(marks, towards=head / np.linalg.norm(head))


def _with_one_face(surface: BodySurface, sights: Sequence[Sight], portrait: Sight) -> list[Sight]:
    """The others made blind to all that the portrait tells: halves from two pictures differ."""
    told = np.maximum(portrait.front, portrait.front[surface.twins])
    told = surface.share("head") * (3 * surface.topology.blur(told, 6)).clip(0, 1)
    return [s if s is portrait else replace(s, front=s.front * (1 - told)) for s in sights]


def _with_slim_muzzle(swollen: BodySurface, before: BodySurface) -> BodySurface:
    """A beard deepens a muzzle's outline, but does not make it wide."""
    muzzle = before.topology.blur(before.share("muzzle", "left_lip", "right_lip", "nose"), 10)
    widening = (swollen.vertices - before.vertices) * [1, 0, 0]
    return replace(swollen, vertices=swollen.vertices - 0.7 * muzzle[:, None] * widening)


def _furred(
    surface: BodySurface,
    skeleton: Skeleton,
    colours: Array,
    fluff: Float[Array, " fine"],
    curl: float,
) -> tuple[BodySurface, Tufts]:
    """The outline is that of the fur, so the skin sinks to make room for it."""
    topology = surface.topology
    depths = coat_depths(surface.vertices, surface.normals, surface.weights, skeleton)
    depths = np.minimum(depths * fluff[: topology.size] * (1 - curl / 2), surface.thickness / 4)
    depths = topology.blur(depths, 4) * (1 - surface.share("head", "ear"))
    surface = replace(surface, vertices=surface.vertices - depths[:, None] * surface.normals)
    odds = topology.refine(surface.areas * (1 - surface.share("jaw"))).astype(float).clip(0)
    roots = np.random.default_rng(0).choice(
        len(odds), MOST_TUFTS, replace=False, p=odds / odds.sum()
    )
    return surface, grow_tufts(
        surface.fine_points[roots],
        surface.fine_normals[roots],
        colours[roots],
        topology.refine_at(surface.weights, roots),
        skeleton,
        fluff[roots],
        curl,
    )


def _head_lens(fit: Fit, built: Posed) -> Lens:
    head = np.array(fit.body.parts)[built.beads.parts] == "head"
    centres, radii = built.centres[head], built.radii[head].max(axis=1)
    centre = (centres.min(axis=0) + centres.max(axis=0)) / 2
    reach = float((np.linalg.norm(centres - centre, axis=1) + 0.7 * radii).max())
    return Lens(centre * [0, 1, 1], reach, max(1.0, MESHED_SKULL / float(radii.max())))


def _limbs_apart(fit: Fit, standing: Pose) -> Pose:
    """Legs and tail clear of each other and of the body, so that they are not meshed as one."""
    body = fit.body
    apart = standing + body.angles({"left_shoulder": (0, 0, 0.12), "left_hip": (0, 0, 0.12)})
    tail = [name.startswith("tail") for name in body.joint_names]
    apart[tail] = 0
    return np.asarray(apart)


def _ears_hanging(fit: Fit) -> Pose:
    """The standing pose. Ears that droop at all hang down, however they swing in the picture."""
    body, pose = fit.body, fit.standing_pose
    ears = [body.joint_names.index(ear) for ear in QUADRUPED_EARS.values()]
    if body.pose(fit.shape, pose).joint_rotations[ears[0], 1, 1] < 0:
        pose[ears] += 0.8 * (body.rest_pose[ears] - pose[ears])
    return pose
