"""Trees of several kinds, bushes and flowers. No two grow alike."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import Positions, Tint, mix
from inkwalk.splats import discs, unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.modelling.foliage import Leafage, crown, sprigs
from inkwalk.world.modelling.model import Model


def oak(model: Model) -> None:
    _broadleaf(model, (1.55, 1.05), 3.55, 0.21, 11, Leafage("lobed", 0.23, flecks=6))


def fruit_tree(model: Model) -> None:
    puffs = _broadleaf(model, (1.0, 0.65), 2.55, 0.13, 8, Leafage("pointed", 0.18, 0.3, 0.55))
    _dots(model, puffs, 70, 0.045, model.materials.style.accent)


def birch(model: Model) -> None:
    materials, rng = model.materials, model.rng
    spine = _trunk(model, 5.0, 0.1, materials.paint("plaster"), 0.25)
    for y, turn in rng.uniform((0.2, 0), (3, 7), (26, 2)):
        ring = level(turn + np.array([0, 0.5, 1.0])) * (0.115 - 0.014 * y)
        model.line(_at_height(spine, y) + ring, 1.3)
    heights = np.linspace(2.5, 5.1, 9)
    reach = 0.85 * np.sin(np.linspace(0.9, 3.0, 9))[:, None] * level(2.4 * np.arange(9))
    tips = np.array([_at_height(spine, y) for y in heights]) + reach
    for tip in tips:
        _limb(model, _at_height(spine, tip[1] - 0.9), tip, 0.03, materials.paint("bark"))
    puffs = np.column_stack([tips, rng.uniform(0.36, 0.5, 9), rng.uniform(0.45, 0.6, 9)])
    crown(model, puffs, Leafage("pointed", 0.2, 1.6, 0.5), materials.foliage[12:])


def poplar(model: Model) -> None:
    _trunk(model, 2.4, 0.15, model.materials.paint("bark"), 0.05)
    rise = np.linspace(0, 1, 11)
    girths = 0.3 + 0.42 * np.sin(np.pi * (0.15 + 0.85 * rise) ** 0.8)
    middles = np.outer(2.1 + 4.3 * rise, UP) + level(2.4 * np.arange(11)) * 0.35 * girths[:, None]
    crown(
        model,
        np.column_stack([middles, girths, 1.35 * girths]),
        Leafage("lobed", 0.2, -1.0, flecks=5),
    )


def fir(model: Model) -> None:
    materials, rng = model.materials, model.rng
    _trunk(model, 2.4, 0.15, materials.paint("bark"), 0.02)
    size, tiers = 0.27 * model.coarse**0.8 * model.thrift, np.linspace(0, 1, 7)
    tints = materials.foliage[: len(materials.foliage) * 3 // 4]
    for tier in tiers:
        radius, hem = 1.35 * (1 - 0.84 * tier) * rng.uniform(0.9, 1.1), 1.75 + 3.6 * tier
        count = int(7 * radius * (radius + 0.5) * (model.scale / size) ** 2 / 2.2) + 5
        out = np.sqrt(rng.uniform(0.03, 1, count))
        ways = level(2.4 * np.arange(count))
        roots = ways * (out * radius)[:, None] + np.outer(hem + (1 - out) ** 1.3 * 0.95, UP)
        roots, ways = model.placed(roots), unit(model.placed(ways) - model.placed(0 * UP))
        facing = unit(ways + 0.6 * UP + rng.normal(0, 0.25, ways.shape))
        light = 0.2 + 0.45 * out + 0.25 * ways @ [-0.7, 0, 0.7]
        sprigs(model, roots, facing, ways - UP, light, "jagged", size, tints)
    rise = np.linspace(0, 1, 16)
    core = np.column_stack([np.outer(2.0 + 3.7 * rise, UP), *[0.62 * (1.08 - rise)] * 2])
    crown(model, core, Leafage("jagged", 0.27, 1.0, 0.1), tints[:8])


def pine(model: Model) -> None:
    bark, rng = model.materials.paint("roof"), model.rng
    spine = _trunk(model, 5.2, 0.15, mix(bark, model.materials.paint("bark"), 0.6), 0.35)
    heights = np.array([3.3, 3.9, 4.4, 4.8, 5.2, 5.6])
    reach = level(2.3 * np.arange(6)) * np.array([1.15, 1.2, 1.0, 0.9, 0.6, 0.1])[:, None]
    tips = np.array([_at_height(spine, y) for y in heights]) + reach
    for tip in tips:
        _limb(model, _at_height(spine, tip[1] - 0.6), tip, 0.05, model.materials.paint("bark"))
    puffs = np.column_stack([tips, rng.uniform(0.6, 0.85, 6), np.full(6, 0.27)])
    crown(model, puffs, Leafage("jagged", 0.24, -0.6), model.materials.foliage[:36])


def willow(model: Model) -> None:
    puffs = _broadleaf(model, (1.2, 0.55), 3.6, 0.24, 7, Leafage("narrow", 0.3, 3.0))
    falls = level(np.linspace(0, 2 * np.pi, 10)[1:]) * 1.55 + puffs[:, :3].mean(axis=0)
    falls[:, 1] = model.rng.uniform(2.6, 3.1, 9)
    curtains = np.column_stack([falls, np.full(9, 0.3), np.full(9, 0.85)])
    crown(model, curtains, Leafage("narrow", 0.3, 6.0, 0.9, False), model.materials.foliage[10:])


def bare_tree(model: Model) -> None:
    bark, rng = model.materials.paint("bark"), model.rng
    girth = 0.012 if model.materials.sparse else 0.17
    tips, ways = _trunk(model, 2.0, girth, bark, 0.12, 0.72)[-1:], UP[None]
    for depth in range(4 if model.materials.sparse or model.coarse > 2 else 5):
        forks = 3 if depth in (0, 2, 4) else 2
        starts, ways = tips.repeat(forks, axis=0), ways.repeat(forks, axis=0)
        turns = np.arange(len(ways)) * 2 * np.pi / forks + rng.uniform(0, 7, len(tips)).repeat(
            forks
        )
        ways = unit(ways + 0.6 * level(turns) + 0.15 * UP + rng.normal(0, 0.14, ways.shape))
        tips = starts + ways * 1.15 * 0.74**depth * rng.uniform(0.7, 1.2, (len(ways), 1))
        if depth < 2:
            for start, tip in zip(starts, tips, strict=True):
                _limb(model, start, tip, girth * (0.55, 0.27)[depth], bark)
        else:
            model.lines(
                np.hstack([starts, tips]),
                (2.0, 1.0, 0.6)[depth - 2] * min(1, 40 * girth) / model.coarse**0.6,
                mix(model.materials.ink, bark, 0.3),
            )


def palm(model: Model) -> None:
    materials, rng = model.materials, model.rng
    spine = _trunk(model, 4.2, 0.14, materials.paint("wood"), 0.5, 0.7)
    for y in np.arange(0.3, 4.1, 0.25 * model.coarse):
        model.hoop(_at_height(spine, y), 0.14 - 0.009 * y, 0.7)
    along = np.linspace(0.12, 1, round(11 / model.coarse**0.6))[:, None]
    for way, lift in zip(level(2.4 * np.arange(13)), np.linspace(0.3, 2.3, 13), strict=True):
        rib = spine[-1] + way * 1.7 * along + UP * (lift * along - 1.45 * along**2)
        model.line(rib, 1.0)
        roots = model.placed(rib)
        ahead = unit(np.gradient(roots, axis=0))
        for side in (-1, 1):
            heading = side * np.cross(ahead, UP) + 0.6 * ahead - 0.7 * UP
            light = np.full(len(rib), rng.uniform(0.2, 0.9))
            facing, size = unit(np.cross(heading, ahead)), 0.3 * model.scale
            sprigs(
                model,
                roots + 0.1 * heading,
                facing,
                heading,
                light,
                "narrow",
                size,
                materials.foliage,
            )


def cactus(model: Model) -> None:
    green = model.materials.foliage[28]
    model.turned((0, 0, 0), [(0, 0.2), (1.9, 0.22), (2.08, 0.15), (2.15, 0.01)], green, "wood")
    for side, y in ((-1, model.rng.uniform(0.6, 0.9)), (1, model.rng.uniform(0.9, 1.2))):
        arm = np.array([(0.15, 0), (0.38, 0.03), (0.5, 0.2), (0.52, 0.65), (0.52, 0.76)])
        path = np.column_stack([side * arm[:, 0], y + arm[:, 1], np.zeros(5)])
        model.tube(path, [0.12, 0.13, 0.13, 0.12, 0.01], green, "wood")
    model.lines([[0.23 * way, 0.23 * way + 1.9 * UP] for way in level(np.arange(9) * 0.7)], 0.5)


def bush(model: Model) -> None:
    rng = model.rng
    girths = np.array([0.46, *rng.uniform(0.25, 0.36, 3)])
    middles = level(2.1 * np.arange(4)) * [[0], [0.38], [0.38], [0.38]] + np.outer(girths, UP)
    puffs = np.column_stack([middles, girths, girths * rng.uniform(0.9, 1.3)])
    crown(model, puffs, Leafage("pointed" if rng.random() < 0.5 else "lobed", 0.12, -0.3, flecks=7))
    if rng.random() < 0.4:
        _dots(model, puffs, 50, 0.028, model.materials.style.accent)


def weed(model: Model, foot: Array = 0 * UP, height: float = 0.55) -> None:
    """Leaves on stalks from one root."""
    count = 12
    out = np.linspace(0.15, 1, count)[:, None]
    tips = foot + height * (0.42 * out * level(2.4 * np.arange(count)) + UP * (0.85 - 0.6 * out))
    roots = model.placed(tips)
    heading = unit(roots - model.placed(foot))
    facing = unit(np.cross(heading, model.rng.normal(size=heading.shape)))
    light, size = model.rng.uniform(0.35, 1, count), 0.2 * height * model.scale
    sprigs(model, roots, facing, heading, light, "pointed", size, model.materials.foliage)
    model.lines(np.hstack([np.tile(foot, (6, 1)), tips[:6]]), 0.4)


def flowers(model: Model) -> None:
    materials, rng = model.materials, model.rng
    petal = materials.style.accent if rng.random() < 0.55 else materials.style.paper
    weed(model, height=0.26)
    for x, y, z in rng.uniform((-0.25, 0.22, -0.25), (0.25, 0.55, 0.25), (7, 3)):
        model.line([(0.5 * x, 0, 0.5 * z), (0.8 * x, 0.6 * y, 0.8 * z), (x, y, z)], 0.5)
        normal = unit(np.array([x, 0.2, z]))
        aside = unit(np.cross(normal, UP))
        turns = np.linspace(0, 2 * np.pi, 6)[:, None]
        ring = 0.03 * (np.cos(turns) * aside + np.sin(turns) * np.cross(normal, aside)) + (x, y, z)
        if materials.style.monochrome:
            model.line(ring, 0.55)
        else:
            facing = model.placed(normal) - model.placed(0 * UP)
            model.add(discs(model.placed(ring[1:]), facing[None], 0.014 * model.scale, petal[None]))
            model.line(np.array([(x, y, z), (x, y + 0.012, z)]) + 0.01 * normal, 1.6)


def _broadleaf(
    model: Model,
    radii: tuple[float, float],
    middle: float,
    girth: float,
    count: int,
    leafage: Leafage,
) -> Array:
    """A trunk that forks into limbs, each with a mass of leaves."""
    bark, rng = model.materials.paint("bark"), model.rng
    spine = _trunk(model, middle - 0.5 * radii[1], girth, bark, 0.2)
    rays = even_directions(count + 2)[2:] + rng.normal(0, 0.14, (count, 3))
    tips = rays * (radii[0], radii[1], radii[0]) * 0.85 + spine[-1] + 0.5 * radii[1] * UP
    for tip in tips[: 5 if model.coarse < 2.5 else 2]:
        _limb(
            model, _at_height(spine, rng.uniform(0.5, 0.75) * spine[-1, 1]), tip, 0.42 * girth, bark
        )
    sizes = radii[0] * rng.uniform(0.38, 0.56, count)
    puffs = np.column_stack([tips, sizes, 0.72 * sizes])
    crown(model, puffs, leafage)
    return puffs


def _trunk(
    model: Model, height: float, girth: float, bark: Tint, bend: float, taper: float = 0.45
) -> Positions:
    rng, rise = model.rng, np.linspace(0, 1, 14) ** 1.4
    sway = np.sin(np.outer(rise, rng.uniform(1.5, 5, 3))) * rng.uniform(-bend, bend, 3) * [1, 0, 1]
    spine = sway * rise[:, None] * height / 3 + np.outer(height * rise, UP)
    radii = girth * (1 - (1 - taper) * rise + 0.7 * np.exp(-5 * height * rise))
    model.tube(spine, radii, bark, "wood")
    # Furrows crowd together at the limb, where they firm up the outline.
    count = round(260 * girth * (0.4 if model.materials.sparse else 1) / model.coarse**2)
    for index, start in enumerate(rng.integers(-2, 11, count)):
        run = slice(max(start, 0), start + 5)
        turns = 2.4 * index + rng.normal(0, 0.06, len(radii[run]))
        furrow = level(turns) * (radii[run, None] + 1.4 * model.pen)
        model.line(spine[run] + furrow, rng.uniform(0.4, 0.8), model.ink_on(bark))
    return np.asarray(spine)


def _limb(model: Model, start: Array, tip: Array, girth: float, bark: Tint) -> None:
    along = np.linspace(0, 1, 6)[:, None]
    sag = (model.rng.normal(0, 0.05, 3) - 0.09 * UP) * np.linalg.norm(tip - start)
    path = mix(start, tip, along) + np.sin(np.pi * along) * sag
    with model.coarser(1.25):
        model.tube(path, girth * (1 - 0.5 * along[:, 0]), bark)


def _dots(model: Model, puffs: Array, count: int, radius: float, colour: Tint) -> None:
    """Fruit or blossom on the outside of a crown."""
    if model.materials.style.monochrome:
        return
    chosen, ways = model.rng.choice(puffs, count), unit(model.rng.normal(size=(count, 3)))
    spots = model.placed(chosen[:, :3] + ways * (chosen[:, [3, 4, 3]] + 2 * radius))
    for normal in np.eye(3):
        model.add(
            discs(spots, normal[None], 0.55 * radius * model.coarse**0.5, model.hazed(colour)[None])
        )


def level(angles: Array) -> Positions:
    return np.column_stack([np.cos(angles), np.zeros(len(angles)), np.sin(angles)])


def _at_height(spine: Positions, height: float) -> Array:
    return np.array(
        [
            np.interp(height, spine[:, 1], spine[:, 0]),
            height,
            np.interp(height, spine[:, 1], spine[:, 2]),
        ]
    )
