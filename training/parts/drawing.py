"""Makes a flatly painted puppet look drawn: shading, ink, a shaky hand and a rough scan."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Rgba
from training.parts.puppet import Dice, Puppet, Surface

INK = np.full(3, 15.0)
PAPER = np.full(3, 250.0)
FACE_MARKS = ("eye", "nose", "ear_tip")  # These lie on the skin; other landmarks are deep inside.


@dataclass(frozen=True)
class Look:
    """One artist's manner."""

    palette: str
    line_width: float
    """In pixels; zero for a painting or a photograph."""
    shading: str
    roughness: float = 0.0
    """How far fur frays the outline, in pixels."""


@dataclass(frozen=True)
class Example:
    cutout: Rgba
    parts: Int[Array, "height width"]
    """-1 outside the figure."""
    landmarks: dict[str, Float[Array, "visible 2"]]
    posture: str
    facing: Float[Array, "4"]
    """The forward direction (x, z) of the body and then of the head, in camera space."""
    species: str


def flat_colour(dice: Dice, look: Look, light_share: float = 0.5) -> Array:
    if look.palette == "colour":
        return dice.rng.uniform(20, 240, 3) * dice(0.3, 0.75) + dice(0, 75)
    if look.palette == "line" or dice.chance(0.35):
        return PAPER if dice.chance(light_share) else INK + 10
    return np.full(3, dice(70, 220))


def noise(dice: Dice, size: tuple[int, ...], grain: float, stretch: float = 1) -> Array:
    """Smooth noise of about unit spread."""
    cells = (int(size[0] / grain / stretch) + 2, int(size[1] / grain) + 2)
    coarse = dice.rng.standard_normal(cells, dtype=np.float32)
    return cv2.resize(coarse, size[1::-1], interpolation=cv2.INTER_CUBIC)


def finish(
    dice: Dice,
    look: Look,
    puppet: Puppet,
    surface: Surface,
    paint: Array,
    posture: str,
    species: str = "",
) -> Example:
    """`paint` holds a flat colour for each pixel of the surface."""
    mask = surface.mask
    flat = np.zeros((*mask.shape, 3), np.float32)
    flat[mask] = paint
    parts = np.full(mask.shape, -1, np.int16)
    parts[mask] = surface.parts
    depth = np.maximum(surface.nearness, surface.nearness[mask].min() - 5).astype(np.float32)
    if look.shading == "furry":
        strands, lie = _fur(dice, look, depth)
        picture = _soften(flat, mask, dice(1, 4)) * _daylight(dice, look, depth, strands)[..., None]
    else:
        picture = flat * _shade(dice, look, depth)[..., None]
    if look.line_width:
        ink = _ink(dice, look, surface, flat, depth)[..., None]
        picture = picture * (1 - ink) + dice(5, 60) * ink
        grown = cv2.dilate(parts, np.ones((3, 3), np.uint8))
        parts = np.where(mask, parts, grown)
    if look.palette == "colour" and look.shading != "furry" and dice.chance(0.3):
        picture *= dice.rng.uniform(0.55, 1.05, 3).astype(np.float32)

    shift = np.stack([noise(dice, mask.shape, dice(35, 80)) * dice(1, 5) for _ in "xy"], -1)
    fray = np.stack([noise(dice, mask.shape, 4, 2) for _ in "xy"], -1) * look.roughness
    if look.shading == "furry":
        fray = lie * (0.35 * look.roughness * strands * _off_the_face(puppet, surface))[..., None]
    grid = np.stack(np.indices(mask.shape, np.float32)[::-1], -1) + shift + fray
    picture = cv2.remap(picture, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    parts = cv2.remap(parts, grid, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    if dice.chance(0.15):
        _bite(dice, parts)
    alpha = (parts >= 0).astype(np.uint8) * 255
    landmarks = {}
    for name, xy in _visible_landmarks(puppet, surface).items():
        column, row = xy.astype(int).T
        landmarks[name] = xy - shift[row, column]
    facing = np.concatenate([puppet.turn[::2, 2], puppet.head_axes[::2, 2]])
    cutout = np.dstack([_scan(dice, picture), alpha])
    return Example(cutout, parts, landmarks, posture, facing, species)


def _fur(dice: Dice, look: Look, depth: Array) -> tuple[Array, Array]:
    """Strands, as noise of unit spread, and the way (x, y) that they lie: down and outwards."""
    down, right = np.gradient(cv2.GaussianBlur(depth, (0, 0), 9))
    lie = np.stack([-right, 0.6 - down], -1)
    lie += np.stack([noise(dice, depth.shape, dice(8, 30)) for _ in "xy"], -1) * dice(0.1, 0.6)
    lie /= np.linalg.norm(lie, axis=-1, keepdims=True) + 1e-6
    roots = noise(dice, depth.shape, 1.5) + noise(dice, depth.shape, 2 + look.roughness / 2)
    grid = np.stack(np.indices(depth.shape, np.float32)[::-1], -1)
    steps = np.linspace(-1, 1, 7, dtype=np.float32) * np.float32(2 + 1.5 * look.roughness)
    strands = np.sum([cv2.remap(roots, grid + step * lie, None, 1) for step in steps], axis=0)
    return strands / strands.std(), lie


def _soften(flat: Array, mask: Array, blur: float) -> Array:
    """Markings fade into each other, but small dark features stay."""
    spread = cv2.GaussianBlur(np.dstack([flat, mask.astype(np.float32)]), (0, 0), blur)
    soft = spread[..., :3] / (spread[..., 3:] + 1e-4)
    return np.where(flat.sum(-1, keepdims=True) < 75, flat, 0.3 * flat + 0.7 * soft)


def _daylight(dice: Dice, look: Look, depth: Array, strands: Array) -> Array:
    down, right = np.gradient(cv2.GaussianBlur(depth, (0, 0), 3 + look.roughness / 2))
    sun = (dice(-0.9, 0.9) * right + 0.7 * down + 0.6) / np.sqrt(right**2 + down**2 + 1)
    sunk = (cv2.GaussianBlur(depth, (0, 0), 12) - depth).clip(0, 25) / 25
    sunny = dice(0.25, 0.65)
    sheen = 1 + strands * dice(0.03, 0.12) + noise(dice, depth.shape, dice(10, 30)) * dice(0, 0.08)
    return (1.1 - sunny + sunny * sun.clip(0, 1)) * (1 - 0.55 * sunk) * sheen


def _off_the_face(puppet: Puppet, surface: Surface) -> Array:
    """Fur is short round the eyes and the nose."""
    length = np.ones(surface.mask.shape, np.float32)
    features = np.concatenate([puppet.landmarks["eye"], puppet.landmarks["nose"]])
    gaps = np.linalg.norm(surface.points[:, None] - features, axis=-1).min(1)
    length[surface.mask] = (gaps / puppet.head_radius - 0.2).clip(0.1, 1)
    return length


def _shade(dice: Dice, look: Look, depth: Array) -> Array:
    down, right = np.gradient(cv2.GaussianBlur(depth, (0, 0), 2.5))
    light = (dice(-0.7, 0.7) * right + 0.55 * down + 0.7) / np.sqrt(right**2 + down**2 + 1)
    light += noise(dice, depth.shape, dice(5, 14), dice(1, 3)) * dice(0, 0.25)
    if look.shading == "smooth":
        grain = noise(dice, depth.shape, dice(1.5, 4), dice(1, 4)) * dice(0, 0.13)
        return 0.45 + 0.7 * light.clip(0, 1) + grain
    shadow = light < dice(0.1, 0.55)
    if look.shading == "hatched":
        rows, columns = np.indices(depth.shape)
        wave = (rows * dice(-1, 1) + columns * dice(0.6, 1.2)) + 2 * noise(dice, depth.shape, 15)
        return 1 - 0.8 * (shadow & (np.sin(wave) > 0)).astype(np.float32)
    return 1 - (dice(0.15, 0.8) if look.shading == "cel" else 0) * shadow.astype(np.float32)


def _ink(dice: Dice, look: Look, surface: Surface, flat: Array, depth: Array) -> Array:
    pen = np.ones((2, 2), np.uint8)
    steps = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, pen)
    edges = steps > max(dice(0.03, 0.08) * surface.view.pixels_per_unit, 5)
    edges |= cv2.morphologyEx(flat.sum(-1) + 999 * surface.mask, cv2.MORPH_GRADIENT, pen) > 0.1
    folds = np.zeros(depth.shape, np.uint8)
    for _ in range(int(dice(0, 1) ** 2 * 160)):
        start, step = dice.rng.uniform(0, depth.shape[::-1]), dice.rng.normal(0, [6, 11])
        stroke = [start, start + step + dice.rng.normal(0, 3, 2), start + 2 * step]
        cv2.polylines(folds, [np.array(stroke, np.int32)], False, (1,))
    folds[surface.mask] &= ~surface.on("face", "nose")
    lines = cv2.GaussianBlur((edges + 0.8 * folds).astype(np.float32), (0, 0), look.line_width)
    pressure = 1 + 0.3 * noise(dice, depth.shape, 20)
    return ((lines * 2.4 * look.line_width * pressure - 0.3) / 0.6).clip(0, 1)


def _bite(dice: Dice, parts: Array) -> None:
    """Something in front hides a piece of the figure."""
    height, width = parts.shape
    centre = (int(dice(0, width)), int(dice(0.4, 1) * height))
    radii = (int(dice(0.1, 0.3) * width), int(dice(0.05, 0.2) * height))
    cv2.ellipse(parts, centre, radii, dice(0, 180), 0, 360, (-1,), -1)


def _scan(dice: Dice, picture: Array) -> Array:
    scale = dice(0.3, 1)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small += dice.rng.standard_normal((*small.shape[:2], 1), dtype=np.float32) * dice(0, 8)
    large = cv2.resize(small, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return large.clip(0, 255).astype(np.uint8)


def _visible_landmarks(puppet: Puppet, surface: Surface) -> dict[str, Array]:
    visible = {}
    for name, points in puppet.landmarks.items():
        pixels = surface.view.pixels(points)
        pixels = pixels[((pixels[:, :2] >= 0) & (pixels[:, :2] < surface.mask.shape[::-1])).all(1)]
        cover = surface.nearness[pixels[:, 1].astype(int), pixels[:, 0].astype(int)] - pixels[:, 2]
        depth = puppet.head_radius * 0.4 if name in FACE_MARKS else 0.19
        visible[name] = pixels[cover < depth * surface.view.pixels_per_unit, :2]
    return visible
