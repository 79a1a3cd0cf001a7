"""A moment of a mood or an effect, as splats for a still picture."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.schema import Block, Emitter, Mood, Stance, Vec3, Weather
from inkwalk.schema.stagecraft import Effect
from inkwalk.splats import Camera, Gaussians, concatenate, unit, world_from_stance

Points = Float[Array, "points 3"]

SHELTER_EDGE = 0.1
"""Metres over which the light outside gives way to that inside: less than a wall is thick."""
FLASH = np.array([0.75, 0.8, 0.95], np.float32)
"""What a full flash of lightning adds to the light outside."""
FLASH_INDOORS = 0.25
FALL_DEPTHS = (1.2, 14.0)
"""Nearer drops would be smears across the lens, and further ones are lost."""
BOLT_DEPTH = 16.0
FIRE_COLOURS = np.array([[1.0, 0.96, 0.62], [1.0, 0.7, 0.14], [0.93, 0.3, 0.06]])


@dataclass(frozen=True)
class Spray:
    colour: tuple[float, float, float]
    count: int
    size: float
    throw: Vec3
    """The mean velocity, for something that faces +Z."""
    scatter: float
    gravity: float = 6.0
    opacity: float = 1.0


SPRAYS: dict[Effect, Spray] = {
    "earth": Spray((0.36, 0.24, 0.14), 90, 0.011, (0, 2.3, -1.6), 0.6),
    "droplets": Spray((0.75, 0.88, 1.0), 130, 0.006, (0, 1.6, 0), 1.2),
    "sparks": Spray((1.0, 0.85, 0.35), 30, 0.004, (0, 1.0, 0), 0.5, gravity=1.5),
    "hearts": Spray((0.95, 0.25, 0.38), 4, 0.016, (0, 1.1, 0), 0.3, gravity=0),
    "dust": Spray((0.8, 0.76, 0.66), 36, 0.05, (0, 0.3, -0.5), 0.4, gravity=0, opacity=0.3),
    "leaves": Spray((0.45, 0.55, 0.2), 36, 0.016, (0, 1.5, 0), 0.7, gravity=3),
}
HEART = np.array([[-0.9, 0.7], [0.9, 0.7], [-0.8, 0], [0.8, 0], [0, -0.3], [0, -1.1]]) * 1.3


def lit(splats: Gaussians, mood: Mood, shelters: list[Block], flash: float = 0.0) -> Gaussians:
    if (mood.outside, mood.inside, mood.lights, flash) == ((1, 1, 1), (1, 1, 1), [], 0):
        return splats
    indoors = sheltered(splats.means, shelters)[:, None]
    outside = np.array(mood.outside, np.float32) + flash * FLASH
    inside = np.array(mood.inside, np.float32) + flash * FLASH_INDOORS * FLASH
    light = outside + indoors * (inside - outside)
    for lamp in mood.lights:
        offsets = splats.means - np.array(lamp.position, np.float32)
        share = 1 - np.sqrt(np.einsum("ij,ij->i", offsets, offsets)) / lamp.reach
        near = np.flatnonzero(share > 0)
        glow = np.square(share[near, None]) * np.array(lamp.tint, np.float32)
        light[near] += glow * indoors[near] if lamp.indoors else glow
    return replace(splats, colours=np.minimum(splats.colours * light, 1))


def sheltered(points: Points, shelters: list[Block]) -> Float[Array, " points"]:
    """From 0 in the open to 1 under a roof. A shelter has no floor."""
    share = np.zeros(len(points), np.float32)
    for block in shelters:
        turn = world_from_stance(Stance(position=block.middle, yaw=block.yaw))[:3, :3]
        x, y, z = turn.T.astype(np.float32) @ (points - np.array(block.middle, np.float32)).T
        across, up, along = np.array(block.size, np.float32) / 2
        depth = np.minimum(np.minimum(across - np.abs(x), along - np.abs(z)), up - y)
        share = np.maximum(share, (depth / SHELTER_EDGE + 0.5).clip(0, 1))
    return share


def in_the_air(
    mood: Mood, shelters: list[Block], camera: Camera, seconds: float
) -> list[Gaussians]:
    """What falls or burns. It shines by itself."""
    rng = np.random.default_rng(round(seconds * 1000))
    falling = [
        fall[sheltered(fall.means, shelters) < 0.5] for fall in _fall(mood.weather, camera, rng)
    ]
    return falling + [emitted(emitter, rng) for emitter in mood.emitters]


def bolt(camera: Camera) -> Gaussians:
    """Forked lightning, down the upper part of the view and behind all but the far distance."""
    rng, (width, height) = np.random.default_rng(3), camera.size
    forks = [_zigzag(np.array([0.68 * width, 0]), -0.12, 0.42 * height, rng)]
    for start, lean in ((0.25, -0.8), (0.45, 0.7), (0.62, -0.6)):
        forks.append(_zigzag(forks[0][round(start * len(forks[0]))], lean, 0.15 * height, rng))
    thickness = [
        np.linspace(0.3 if index else 1, 0.15, len(fork)) for index, fork in enumerate(forks)
    ]
    means = camera.eye + camera.rays(np.vstack(forks)) * BOLT_DEPTH
    widths = np.concatenate(thickness) * 0.006 * height / camera.focal * BOLT_DEPTH
    glow = _streaks(means[::12], np.zeros(3), 6 * widths[::12], (0.75, 0.8, 1.0), 0.06)
    return concatenate([_streaks(means, np.zeros(3), widths, (1.0, 1.0, 0.95), 1.0), glow])


def _zigzag(start: Array, lean: float, length: float, rng: np.random.Generator) -> Array:
    """Pixels close together along it."""
    steps = np.column_stack(
        [lean + rng.uniform(0.3, 1, 9) * (-1) ** np.arange(9), rng.uniform(0.5, 1.5, 9)]
    )
    corners = start + np.vstack([[0, 0], steps.cumsum(axis=0)]) * length / 9
    along = np.linspace(0, 9, 700)
    return np.column_stack([np.interp(along, np.arange(10), axis) for axis in corners.T])


def burst(effect: Effect, position: Vec3, yaw: float = 0.0, seconds: float = 0.5) -> Gaussians:
    """What has flown from `position` after so many seconds of an effect."""
    spray, rng = SPRAYS[effect], np.random.default_rng(len(effect))
    ages = seconds * rng.uniform(0.25, 1, (spray.count, 1))
    velocities = spray.throw + spray.scatter * rng.normal(size=(spray.count, 3))
    pull = np.array([0, -spray.gravity, 0])
    means = velocities * ages + pull * ages**2 / 2
    sizes = spray.size * rng.uniform(0.5, 1.3, spray.count)
    along = unit(velocities + pull * ages) * (sizes * (2.0 if spray.gravity else 0))[:, None]
    colours = np.multiply(spray.colour, rng.uniform(0.8, 1.15, (spray.count, 1))).clip(0, 1)
    cloud = _streaks(means, along, sizes, colours, spray.opacity)
    if effect == "hearts":
        lobes = np.pad(HEART, ((0, 0), (0, 1))) * spray.size
        means = (means[:, None] + lobes).reshape(-1, 3)
        cloud = _streaks(means, np.zeros(3), 0.7 * spray.size, spray.colour, 1.0)
    return cloud.transformed(world_from_stance(Stance(position=position, yaw=yaw)))


def _fall(weather: Weather, camera: Camera, rng: np.random.Generator) -> list[Gaussians]:
    """Sized in the picture, as an artist's strokes are, whatever the lens."""
    falls = []
    for amount, speed, length, width, opacity in (
        (weather.rain, 9.0, 0.022, 0.0008, 0.55),
        (weather.snow, 1.2, 0.0, 0.003, 0.95),
    ):
        count = round(520 * amount)
        depths = FALL_DEPTHS[0] * (FALL_DEPTHS[1] / FALL_DEPTHS[0]) ** rng.random(count)
        pixels = rng.random((count, 2)) * camera.size
        means = camera.eye + camera.rays(pixels) * depths[:, None]
        spans = np.hypot(*camera.size) / camera.focal * depths * (FALL_DEPTHS[0] / depths) ** 0.3
        way = unit(np.array([weather.wind[0], -speed, weather.wind[1]]))
        along = way * (length * spans * rng.uniform(0.5, 1.3, count))[:, None]
        fall = _streaks(means, along, width * spans, (0.86, 0.92, 1.0), opacity)
        falls.append(fall[means[:, 1] > 0])
    return falls


def emitted(emitter: Emitter, rng: np.random.Generator) -> Gaussians:
    size, count = emitter.size, {"fire": 420, "smoke": 40, "sparkle": 14}[emitter.effect]
    rise, around = rng.random(count), rng.normal(size=(count, 3)) * (1, 0, 1)
    up = np.array([0, size, 0])
    if emitter.effect == "smoke":
        means = (
            4 * rise[:, None] * np.array([0.3 * size, size, 0])
            + 0.3 * size * rise[:, None] * around
        )
        return _streaks(
            means + emitter.position, np.zeros(3), size * (0.15 + 0.4 * rise), (0.6, 0.6, 0.63), 0.2
        )
    if emitter.effect == "sparkle":
        means = rise[:, None] * up + 0.4 * size * around
        return _streaks(means + emitter.position, 0.04 * up, 0.012 * size, FIRE_COLOURS[0], 1.0)
    # Tongues of different heights, each tapering and swaying as it rises.
    roots = rng.uniform(-0.36, 0.36, (7, 3)) * (size, 0, size)
    tongue = rng.integers(len(roots), size=count)
    heights = (1.35 - 1.6 * np.linalg.norm(roots, axis=1) / size)[tongue]
    sway = 0.07 * size * np.sin(6 * rise + 2 * tongue)[:, None] * (1, 0, 0.5)
    means = roots[tongue] * (1 - 0.4 * rise[:, None]) + (rise * heights)[:, None] * up + sway
    means += 0.07 * size * (1 - rise[:, None]) * around
    cooling = (rise + 0.15 * np.linalg.norm(around, axis=1) - 0.15).clip(0, 1)
    colours = np.column_stack([np.interp(cooling, (0, 0.45, 1), c) for c in FIRE_COLOURS.T])
    widths = size * (0.012 + 0.05 * (1 - rise))
    return _streaks(means + emitter.position, 0.06 * up, widths, colours, 0.8)


def _streaks(
    means: Points,
    along: Float[Array, "#points 3"],
    widths: Float[Array, " points"] | float,
    colours: Float[Array, "#points 3"] | tuple[float, float, float],
    opacity: float,
) -> Gaussians:
    """Round splats, each drawn out by `along`."""
    along = np.broadcast_to(along, means.shape)
    axes = np.reshape(widths, (-1, 1, 1)) * np.eye(3) + along[:, :, None] * unit(along)[:, None]
    return Gaussians(
        means, axes, np.array(np.broadcast_to(colours, means.shape)), np.full(len(means), opacity)
    )
