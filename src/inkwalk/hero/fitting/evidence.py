"""What a cutout shows of a body: its parts, landmarks and head."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.hero.bodies.body import Body
from inkwalk.hero.fitting.pack import find_pack
from inkwalk.vision.parts import CLOSE_UP_PATCHES, Anatomy, read_anatomy

WORKING_SIDE = 420
CLOSE_UP_REACH = {"biped": 2.3, "quadruped": 3.0}  # In head radii, as in the training renders.
# Most renders face the viewer, so a network in doubt does too. For people it is then right.
FRONTAL_BIAS = {"biped": 0.0, "quadruped": 0.15}
CLOSE_UP_TRUST = 0.7
WEAKEST_PEAK = 0.12
WEAKEST_TWIN = 0.4  # Of the stronger sighting: less is usually its echo.
ECHO = 0.1  # Of the figure's size. Two sightings as close as this are of one limb.
PROFILE = 1.1  # How many eye gaps to one side the nose is when it begins to hide an eye.
ON_PART = 0.25
SEEN_SHARE = 0.002  # A tail or a hand is this small; less is noise.
FOLDED_DOUBT = 2.5  # Folded legs look like a skirt, so one needs this much more showing.
TOUCH = 4  # Pixels.
FRAME_ROWS = 8
CUT_WIDTH = 0.55  # Of the figure at its widest. Feet that stand on the frame are narrower.
LEGS_SHARE = 0.07  # Less is a hem or a shadow at the bottom of a half-length picture.


@dataclass(frozen=True)
class Evidence:
    """In the cutout's pixels. The fields mean what they do in `Fit` and `Anatomy`."""

    mask: Mask
    part_odds: Float[Array, "height width parts"]
    labels: Int[Array, "height width"]
    landmarks: dict[str, Float[Array, "found 3"]]
    seen: frozenset[str]
    head_circle: Float[Array, "3"]
    posture_odds: dict[str, float]
    facing: Float[Array, "2 2"]
    species_odds: dict[str, float]
    oddness: float


def working_copy(cutout: Rgba) -> Rgba:
    """The cutout at the one size that is examined, fully opaque or clear."""
    height, width = cutout.shape[:2]
    scale = WORKING_SIDE / max(height, width)
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    copy = cv2.resize(cutout, size, interpolation=method)
    if not copy[..., 3].any():
        raise InkwalkError("The picture of the character is empty. Choose another character.")
    copy[..., 3] = 255 * (copy[..., 3] > copy[..., 3].max() // 2)
    return copy


def gather_evidence(cutout: Rgba, body: Body) -> Evidence:
    """Reads a working copy, as it is and mirrored, and then its head close up."""
    mask = cutout[..., 3] > 0
    anatomy = _both_ways(cutout, body)
    circle = _head_circle(mask, body, anatomy)
    anatomy = _with_close_up(cutout, body, anatomy, circle)
    if body.kind == "biped":
        anatomy = _with_pack(cutout, _with_head_props(mask, anatomy))
    odds = np.stack([anatomy.part_odds[part] for part in body.parts], axis=-1) + 1e-6
    odds /= odds.sum(-1, keepdims=True)
    labels = np.where(mask, odds.argmax(-1), -1)
    landmarks, seen = _find_landmarks(mask, body, anatomy), _seen_parts(labels, body, anatomy)
    if body.kind == "biped" and _is_cut_off_below(mask):
        # Whatever lies along the frame is taken for feet.
        landmarks.update(dict.fromkeys(("ankle", "toe"), np.empty((0, 3))))
        legs = np.mean(labels[mask] == body.parts.index("leg")) > LEGS_SHARE
        seen -= {"foot"} if legs else set(body.template.leg_parts)
    return Evidence(
        mask=mask,
        part_odds=odds,
        labels=labels,
        landmarks=landmarks,
        seen=seen,
        head_circle=_head_circle(mask, body, anatomy),
        posture_odds=anatomy.posture_odds,
        facing=anatomy.facing - [0, FRONTAL_BIAS[body.kind]],
        species_odds=anatomy.species_odds,
        oddness=anatomy.oddness,
    )


def _is_cut_off_below(mask: Mask) -> bool:
    """A cutout has a margin, except where the panel's frame is in the way."""
    widths = mask.sum(axis=1)
    return bool(widths[-FRAME_ROWS:].max() > CUT_WIDTH * widths.max())


def _both_ways(cutout: Rgba, body: Body) -> Anatomy:
    plain = read_anatomy(cutout, body.kind)
    mirrored = read_anatomy(np.ascontiguousarray(cutout[:, ::-1]), body.kind)

    def mean(first: dict[str, Array], second: dict[str, Array]) -> dict[str, Array]:
        return {name: (first[name] + second[name][:, ::-1]) / 2 for name in first}

    return Anatomy(
        part_odds=mean(plain.part_odds, mirrored.part_odds),
        landmark_heat=mean(plain.landmark_heat, mirrored.landmark_heat),
        posture_odds=_mean_odds(plain.posture_odds, mirrored.posture_odds),
        facing=(plain.facing + mirrored.facing * [-1, 1]) / 2,
        kind_odds=(plain.kind_odds + mirrored.kind_odds) / 2,
        oddness=(plain.oddness + mirrored.oddness) / 2,
        species_odds=_mean_odds(plain.species_odds, mirrored.species_odds),
    )


def _mean_odds(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    return {name: (odds + second[name]) / 2 for name, odds in first.items()}


def _with_close_up(cutout: Rgba, body: Body, whole: Anatomy, head_circle: Array) -> Anatomy:
    """A small head is two or three patches of the whole figure: too few to place its eyes."""
    x, y, radius = head_circle
    reach = CLOSE_UP_REACH[body.kind] * radius
    rows, columns = (slice(max(0, round(c - reach)), round(c + reach) + 1) for c in (y, x))
    close = read_anatomy(np.ascontiguousarray(cutout[rows, columns]), body.kind, CLOSE_UP_PATCHES)
    down, across = (np.arange(size) for size in cutout.shape[:2])
    off_centre = np.maximum(np.abs(down[rows, None] - y), np.abs(across[columns] - x)) / reach
    trust = CLOSE_UP_TRUST * np.clip((1 - off_centre) * 4, 0, 1)

    def blend(far: dict[str, Array], near: dict[str, Array], names: list[str]) -> dict[str, Array]:
        blended = {name: values.copy() for name, values in far.items()}
        for name in names:
            blended[name][rows, columns] += trust * (near[name] - far[name][rows, columns])
        return blended

    on_face = [mark.name for mark in body.template.landmarks if mark.joint == "head"]
    return replace(
        whole,
        part_odds=blend(whole.part_odds, close.part_odds, list(body.parts)),
        landmark_heat=blend(whole.landmark_heat, close.landmark_heat, on_face),
        facing=np.stack([whole.facing[0], (whole.facing[1] + close.facing[1]) / 2]),
        species_odds=_mean_odds(whole.species_odds, close.species_odds),
    )


def _with_head_props(mask: Mask, anatomy: Anatomy) -> Anatomy:
    """An arm that hangs on the head alone is a cigar, a pipe or a plume."""
    odds = dict(anatomy.part_odds)
    limb = odds["arm"] + odds["hand"]
    pieces = ndimage.label(mask & (limb > 0.5), np.ones((3, 3)))[0]

    def touching(*parts: str) -> Array:
        part = mask & (np.sum([odds[name] for name in parts], axis=0) > 0.5)
        return np.asarray(pieces[ndimage.binary_dilation(part, iterations=TOUCH)])

    props = np.setdiff1d(touching("face", "hair", "hat"), [0, *touching("torso", "skirt")])
    is_prop = np.isin(pieces, props)
    odds["prop"] = odds["prop"] + limb * is_prop
    odds["arm"], odds["hand"] = odds["arm"] * ~is_prop, odds["hand"] * ~is_prop
    return replace(anatomy, part_odds=odds)


def _with_pack(cutout: Rgba, anatomy: Anatomy) -> Anatomy:
    odds = anatomy.part_odds
    pack = find_pack(cutout, np.stack(list(odds.values()), axis=-1), list(odds))
    return replace(
        anatomy, part_odds={name: np.where(pack, name == "prop", odds[name]) for name in odds}
    )


def _head_circle(mask: Mask, body: Body, anatomy: Anatomy) -> Float[Array, "3"]:
    """The largest circle in the head that stays near the face, rather than in a hat or a mane."""
    parts = [anatomy.part_odds[part] * mask for part in body.template.head_parts]
    odds = np.sum(parts, axis=0)
    head = ndimage.binary_fill_holes(mask & (odds >= odds.max() / 2)) & mask
    room = cv2.distanceTransform(np.pad(head, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    face = (parts[0] + 1e-3) ** 2 * head
    face_y, face_x = ndimage.center_of_mass(face)
    rows, columns = np.nonzero(head)
    merit = (
        room[head]
        - 0.2 * np.abs(columns - face_x)
        - 0.45 * np.abs(rows - face_y + 0.25 * room.max())
    )
    best = merit.argmax()
    return np.array([columns[best], rows[best], room[head][best]], dtype=float)


def _find_landmarks(mask: Mask, body: Body, anatomy: Anatomy) -> dict[str, Array]:
    found = {}
    for mark in body.template.landmarks:
        heat = anatomy.landmark_heat[mark.name] * mask
        if mark.on:
            heat = heat * (np.sum([anatomy.part_odds[part] for part in mark.on], axis=0) > ON_PART)
        twins = sum(other.name == mark.name for other in body.landmarks)
        apart = 0 if mark.joint == "head" else ECHO * np.sqrt(mask.sum())
        found[mark.name] = _peaks(cv2.GaussianBlur(heat, (0, 0), 1.5), apart)[:twins]
    if not body.template.round_head:
        found["eye"] = _unhidden_eyes(found["eye"], found["nose"])
    return found


def _unhidden_eyes(eyes: Array, noses: Array) -> Array:
    """The network marks the far eye even where the muzzle hides it."""
    if len(eyes) < 2 or not len(noses):
        return eyes
    across = eyes[1, :2] - eyes[0, :2]
    aside = (noses[0, :2] - eyes[:, :2].mean(0)) @ across / (across @ across)
    return eyes[[int(aside < 0)]] if abs(aside) > PROFILE else eyes


def _peaks(heat: Float[Array, "height width"], apart: float) -> Float[Array, "found 3"]:
    """The highest first, and then those that are `apart` from it."""
    reach = max(heat.shape) // 45 * 2 + 3
    highest = cv2.dilate(heat, np.ones((reach, reach), np.uint8))
    floor = max(WEAKEST_PEAK, WEAKEST_TWIN * float(heat.max()))
    rows, columns = np.nonzero((heat == highest) & (heat > floor))
    peaks = np.column_stack([columns, rows, heat[rows, columns]])
    peaks = peaks[np.argsort(-peaks[:, 2])]
    gaps = np.linalg.norm(peaks[:, :2] - peaks[:1, :2], axis=1)
    return np.asarray(peaks[(gaps == 0) | (gaps > apart)])


def _seen_parts(labels: Int[Array, "height width"], body: Body, anatomy: Anatomy) -> frozenset[str]:
    template = body.template
    counts = np.bincount(labels[labels >= 0], minlength=len(body.parts))
    shares = dict(zip(body.parts, counts / counts.sum(), strict=True))
    doubt = np.interp(anatomy.posture_odds["stand"], (0.2, 0.7), (FOLDED_DOUBT, 1))
    needed = {part: share * doubt for part, share in template.optional_parts.items()}
    seen = {part for part in shares if shares[part] > needed.get(part, SEEN_SHARE)}
    if max(anatomy.posture_odds, key=anatomy.posture_odds.__getitem__) == "crouch":
        seen -= set(template.optional_parts)
    below_waist = [*template.leg_parts, *template.optional_parts]
    feet = [mark.name for mark in template.landmarks if mark.joint in template.feet]
    footless = all(anatomy.landmark_heat[name].max() < WEAKEST_PEAK for name in feet)
    if sum(shares[part] for part in below_waist) < LEGS_SHARE * (doubt if footless else 1):
        seen -= set(template.leg_parts)
    return frozenset(seen)
