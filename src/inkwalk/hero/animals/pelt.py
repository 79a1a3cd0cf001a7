"""An animal's coat on every side, from photographs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.animals.daylight import unlit
from inkwalk.hero.animals.face_fit import EYE_RADIUS, Face, Marks
from inkwalk.hero.animals.grain import Exemplar, grained
from inkwalk.hero.animals.markings import infer_markings
from inkwalk.hero.animals.pigment import dyed, dyed_pixels, untinted
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import disc, sample
from inkwalk.hero.surfaces.sight import Sight, preferences
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import Plane, blur, ramp
from inkwalk.splats import unit

SQUARE_ON = (0.22, 0.5)
"""How far the body must face the camera for its pixels to be fur, and not streaks."""
FACE_SQUARE_ON = (0.1, 0.35)
EDGE = (0.008, 0.026)
"""In the template's units. Nearer the outline than this, fur is backlit or is not fur."""
SURER_EYE = 0.45
"""Beside a plain eye, one less sure than this is taken to be missed."""
RELIEF, HOLLOW = 0.13, 0.009
"""How much darker a hollow is, and how deep it must be for that."""
FANCIFUL_COAT = 0.1
"""With this share in colours that fur cannot have, a coat's tints are its own."""
FEATURE_REACH = 0.38
"""In skull radii: the eyes and nose, which must not be copied elsewhere."""


def paint_pelt(
    surface: BodySurface,
    flow: Float[Array, "vertices 3"],
    face: Face,
    sights: Sequence[Sight],
    marks: Sequence[Marks],
) -> Float[Array, "fine 3"]:
    """Seen fur over mirrored fur over made-up fur, all in an even light."""
    topology = surface.topology
    studies = [_study(surface, flow, face, *pair) for pair in zip(sights, marks, strict=True)]
    exemplars = [exemplar for exemplar, _ in studies]
    chosen = preferences([exemplar.sight for exemplar in exemplars])

    # Colours premultiplied by a fourth channel of cover, built up from the least trusted.
    fine, flat = np.zeros((len(surface.fine_points), 4), np.float32), np.zeros((topology.size, 4))
    for behind, order in product((True, False), (surface.twins, np.arange(topology.size))):
        layers = [
            _layer(surface, *study, share, behind, order)
            for study, share in zip(studies, chosen, strict=True)
        ]
        over_fine, over_flat = (np.sum(each, axis=0) for each in zip(*layers, strict=True))
        fine = over_fine + fine * (1 - over_fine[:, 3:])
        flat = over_flat + flat * (1 - over_flat[:, 3:])

    colours, bare = fine[:, :3], 1 - fine[:, 3]
    seen, trust = flat[:, :3] / (flat[:, 3:] + 1e-9), flat[:, 3]
    gaps = np.flatnonzero(bare > 0.01)
    made_up = grained(surface, flow, infer_markings(surface, seen, trust), exemplars, gaps)
    colours[gaps] += made_up * (bare * topology.refine(_relief(surface)))[gaps, None]
    natural = np.average(dyed(seen), weights=trust.clip(0) + 1e-9) < FANCIFUL_COAT
    on_eyes = topology.refine(face.nearness(surface, EYE_RADIUS))
    return mix(colours, untinted(colours), (1 - on_eyes) * natural).clip(0, 1)


def _layer(
    surface: BodySurface,
    exemplar: Exemplar,
    usable: Array,
    share: Array,
    behind: bool,
    order: Array,
) -> tuple[Float[Array, "fine 4"], Float[Array, "vertices 4"]]:
    """One picture's pixels, and its plain fur, on the vertices in `order` or right behind them."""
    topology, sight, gains = surface.topology, exemplar.sight, exemplar.gains
    sure = ramp(topology.blur(sight.back if behind else sight.front, 1), 0.2, 0.8) * share
    places = topology.refine(np.column_stack([sight.places[:, :2], gains, sure])[order])
    cover = places[:, 3] * sample(usable, places)
    pixels = sight.drawing.colour_at(places) * (places[:, 2] * cover)[:, None]
    told = sure * sample(exemplar.fur, sight.places) if behind else exemplar.trust * share
    flat = sample(sight.drawing.flat, sight.places) * (gains * told)[:, None]
    return np.column_stack([pixels, cover]), np.column_stack([flat, told])[order]


def _study(
    surface: BodySurface, flow: Array, face: Face, sight: Sight, marks: Marks
) -> tuple[Exemplar, Float[Array, "height width"]]:
    """A photograph's plain fur, and the pixels that may be painted where they fall."""
    fur, usable = _fur_and_usable(sight.drawing, face, marks)
    head = surface.share("head")
    trust = sight.front * sample(fur, sight.places)
    gains, shadow = unlit(surface, sight, trust)
    low, high = (
        body + head * (face - body) for body, face in zip(SQUARE_ON, FACE_SQUARE_ON, strict=True)
    )
    square_on = ramp(np.abs(sight.normals[:, 2]), low, high)
    # The back of an ear is nothing like its inside.
    two_faced = 1 - surface.share("ear")
    sight = replace(
        sight,
        front=sight.front * square_on * (1 - shadow) * _surer_side(surface, face, marks),
        back=sight.back * square_on * (1 - shadow) * two_faced,
    )
    exemplar = Exemplar(sight, trust * (1 - shadow), gains, fur, _lie(surface, flow, sight))
    return exemplar, usable


def _fur_and_usable(drawing: Drawing, face: Face, marks: Marks) -> tuple[Plane, Plane]:
    depth = drawing.depth_inside / drawing.pixels_per_unit
    on_face = ramp(drawing.odds("head", "ear"), 0.3, 0.7)
    clear = drawing.within_outline * ramp(depth * (1 + 1.5 * on_face), *EDGE)
    clear *= 1 - blur(drawing.mask & marks.mouth, 1.0)
    dye = dyed_pixels(drawing)
    # Seams, buckles and shadows on what is worn are not fur either.
    dye = cv2.morphologyEx(dye, cv2.MORPH_CLOSE, disc(min(0.05 * drawing.pixels_per_unit, 20)))
    dye = blur(cv2.dilate(dye, disc(min(2 + 0.01 * drawing.pixels_per_unit, 8))), 1.0)
    rows, columns = np.indices(depth.shape)
    features = np.zeros(depth.shape)
    for x, y in marks.places[marks.sureness > 0]:
        reach = FEATURE_REACH * face.size * drawing.pixels_per_unit
        features = np.maximum(features, ramp(np.hypot(columns - x, rows - y), reach, 0.7 * reach))
    fur = clear * (1 - dye) * (1 - features)
    # Only the trunk wears anything. Elsewhere, such colours are grass or a lead.
    worn = np.maximum(ramp(drawing.odds("torso"), 0.3, 0.6), features**4)
    red, green, blue = np.moveaxis(drawing.small, 2, 0)
    grass = ramp(depth, 3 * EDGE[1], 2 * EDGE[1]) * blur(green > np.maximum(red, blue), 1.5)
    worn *= ramp(grass, 0.3, 0.05)
    return fur.astype(np.float32), (clear * (1 - dye * (1 - worn))).astype(np.float32)


def _surer_side(surface: BodySurface, face: Face, marks: Marks) -> Float[Array, " vertices"]:
    """Zero round an eye that is much less plain than the other, which then stands for both."""
    doubtful = int(marks.sureness[:2].argmin())
    if marks.sureness[doubtful] >= SURER_EYE * marks.sureness[1 - doubtful] ** 2:
        return np.ones(surface.topology.size)
    its_side = ramp(surface.vertices[:, 0] * (1 - 2 * doubtful) / face.size, 0, 0.12)
    turned = ramp(abs(marks.towards[0]), 0.1, 0.2) * surface.share("head")
    return np.asarray(1 - its_side * np.maximum(face.nearness(surface, FEATURE_REACH), turned))


def _relief(surface: BodySurface) -> Float[Array, " vertices"]:
    """The soft shade in hollows and on undersides, without which made-up fur looks flat."""
    smooth = surface.topology.blur(surface.vertices, 30)
    hollow = np.sum((smooth - surface.vertices) * surface.normals, axis=1)
    hollow -= surface.topology.blur(hollow, 60)
    shade = RELIEF * np.tanh(hollow / HOLLOW) - 0.5 * RELIEF * surface.normals[:, 1]
    return np.asarray(1 - shade * (1 - surface.share("head", "ear")))


def _lie(surface: BodySurface, flow: Array, sight: Sight) -> Float[Array, "vertices 2"]:
    """`flow` as the picture shows it."""
    starts, ends = surface.topology.neighbours.nonzero()
    ahead = np.sum((surface.vertices[ends] - surface.vertices[starts]) * flow[starts], axis=1)
    steps = (sight.places[ends, :2] - sight.places[starts, :2]).T * ahead
    return unit(np.column_stack([np.bincount(starts, step) for step in steps]) + 1e-9)
