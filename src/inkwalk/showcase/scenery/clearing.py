"""The whole set, as a world that `inkwalk.make` takes."""

import numpy as np
import trimesh

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points
from inkwalk.ink.shapes import put
from inkwalk.schema import Block, Palette, PanelCamera, Place, Stance, Thing
from inkwalk.showcase.scenery import cabin, plan, room, trees, yard
from inkwalk.showcase.scenery.building import lantern
from inkwalk.showcase.scenery.daylight import with_shadows
from inkwalk.showcase.scenery.forest import forest, plant
from inkwalk.showcase.scenery.ground import ground
from inkwalk.showcase.scenery.sky import sky
from inkwalk.showcase.scenery.thrift import rounded, seen_from
from inkwalk.showcase.scenery.undergrowth import BEDS, BOULDERS, undergrowth
from inkwalk.splats import Gaussians, concatenate, world_from_stance
from inkwalk.story.props.furnishings import DOOR_WIDTH
from inkwalk.world.collider import collider
from inkwalk.world.survey.site import Outline
from inkwalk.world.types import World
from inkwalk.world.walking import Obstacle, free_spots, walk_map

EYE_HEIGHT = 1.2
HORIZON, FOCAL = 0.515, 0.98
"""As shares of the panel's height."""
BISCUIT = Stance(position=(-0.55, 0, -2.85), yaw=0.8)
PALETTE = Palette(
    ink=(36, 22, 33),
    paper=(253, 247, 232),
    ground=(106, 166, 76),
    sky=(83, 88, 152),
    accent=(226, 96, 62),
    monochrome=False,
)
WORLD = Stance(position=(0, 0, 0))
BACKDROP = 26
"""All that is further away is kept, since it closes every gap between the trees."""
VIEWPOINTS = 64
LANTERNS = (
    plan.to_world(plan.CABIN, (0.95, 2.15, plan.PORCH_DEPTH - 0.12)),
    plan.to_world(plan.WOODSHED, (0.8, 1.85, 0.85)),
    plan.on_ground(plan.LAMP_POST) + yard.LAMP_POLE[-1],
)
SWING_BOUGH = np.array([2.1, 3.3, 0.0])


def make_clearing(panel_size: tuple[int, int]) -> World:
    """The set, with its camera fitted to the panel that is stepped into."""
    width, height = panel_size
    obstacles = _obstacles()
    turns = np.linspace(0, -2 * np.pi, 60, endpoint=False)
    edge = Outline(
        plan.YARD_MIDDLE + plan.YARD_RADIUS * np.column_stack([np.sin(turns), np.cos(turns)])
    )
    place = Place(
        kind="outdoors",
        camera=PanelCamera(
            size=panel_size,
            focal=FOCAL * height,
            principal=(width / 2, HORIZON * height),
            eye_height=EYE_HEIGHT,
        ),
        hero_position=BISCUIT.position,
        hero_drawn_height=None,
        hero_yaw=BISCUIT.yaw,
        things=[*(one.thing for one in obstacles if one.thing.label), *_swaying()],
        walk_map=walk_map(edge, obstacles),
        palette=PALETTE,
        shelters=SHELTERS,
    )
    roof = trimesh.creation.box((2 * plan.HALF_WIDTH, 0.3, plan.DEPTH))
    roof.apply_translation((0, plan.CEILING + 0.1, -plan.DEPTH / 2)).apply_transform(
        world_from_stance(plan.CABIN)
    )
    splats = paint_clearing()
    splats = splats[
        seen_from(splats, _viewpoints(place)) | (plan.from_middle(splats.means[:, ::2]) > BACKDROP)
    ]
    return World(rounded(splats), collider(edge, obstacles) + roof, place)


def paint_clearing() -> Gaussians:
    # Each part has dice of its own, so that changing one leaves the others as they were.
    dice = iter(np.random.default_rng(7).spawn(12))
    walls, inside = cabin.walls(next(dice)), room.room(next(dice))
    shell = [cabin.roof(next(dice)), cabin.porch(next(dice))]
    x, y, z = walls.means.T
    faces_in = (
        (np.abs(x) < plan.HALF_WIDTH)
        & (np.abs(z + plan.DEPTH / 2) < plan.DEPTH / 2)
        & (y < plan.CEILING)
    )
    middle = np.array([0, 1, -plan.DEPTH / 2])
    indoors = with_shadows(concatenate([walls[faces_in], inside]), middle, 4, 0.45, 0.36)
    placing = world_from_stance(plan.CABIN)
    oak = concatenate([trees.oak(next(dice)), yard.swing(next(dice), SWING_BOUGH)])
    outdoors = concatenate(
        [
            concatenate([walls[~faces_in], *shell]).transformed(placing),
            put(oak, plan.on_ground(plan.OAK), (0, 0.5, 0)),
            *(part(next(dice)) for part in (ground, undergrowth, forest, yard.yard)),
        ]
    )
    return concatenate(
        [
            with_shadows(outdoors, plan.on_ground(plan.YARD_MIDDLE, 2), 17, 0.1, 0.52),
            concatenate([indoors, room.ceiling(next(dice))]).transformed(placing),
            sky(next(dice)),
            *(put(lantern(), hook) for hook in LANTERNS),
        ]
    )


def _block(
    stance: Stance, middle: tuple[float, float, float], size: tuple[float, float, float]
) -> Block:
    x, y, z = plan.to_world(stance, middle).round(3).tolist()
    return Block(middle=(x, y, z), size=size, yaw=stance.yaw)


SHELTERS = [
    _block(plan.CABIN, (0, 1.3, -plan.DEPTH / 2), (2 * plan.HALF_WIDTH, 2.6, plan.DEPTH)),
    _block(
        plan.CABIN, (0, 1.15, 0.7), (2 * plan.PORCH_HALF_WIDTH + 0.3, 2.3, plan.PORCH_DEPTH + 0.4)
    ),
    _block(plan.WOODSHED, (0, 0.9, 0.1), (yard.SHED_SIZE[0] + 0.3, 1.8, yard.SHED_SIZE[2] + 0.4)),
]


def _obstacles() -> list[Obstacle]:
    def box(
        stance: Stance,
        middle: tuple[float, float],
        size: tuple[float, float],
        height: float,
        label: str = "",
    ) -> Obstacle:
        corners: Points = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2
        x, _, z = plan.to_world(stance, plan.on_ground(np.array(middle))).round(3).tolist()
        thing = Thing(
            kind="thing",
            label=label,
            position=(x, 0, z),
            radius=max(size) / 2,
            height=height,
        )
        return Obstacle(thing, plan.to_world(stance, plan.on_ground(corners))[:, ::2])

    half, depth, tall = plan.HALF_WIDTH, plan.DEPTH, plan.CEILING
    pier = half + 0.15 - DOOR_WIDTH / 2
    shed_width, shed_height, shed_depth = yard.SHED_SIZE
    found = [
        box(plan.CABIN, (0, -depth), (2 * half + 0.3, 0.3), tall),
        box(plan.CABIN, (half + 0.5, cabin.HEARTH_Z), (0.8, 1.5), 5.3, "chimney"),
        *(box(plan.CABIN, *piece, name) for name, piece in room.FURNITURE.items()),
        box(plan.WOODSHED, (0, 0), (shed_width + 0.1, shed_depth), shed_height, "woodpile"),
        box(plan.WOODSHED, yard.STUMP[::2], (0.45, 0.45), 0.45, "stump"),
        box(WORLD, (plan.OAK[0], plan.OAK[1]), (1.1, 1.1), 3),
        box(WORLD, (plan.LAMP_POST[0], plan.LAMP_POST[1]), (0.15, 0.15), 2.4, "lamp post"),
        *(
            box(WORLD, (x, z), (0.8 * width, 0.65 * width), 0.5 * width, "boulder")
            for x, z, width in BOULDERS
        ),
    ]
    for side in (-1, 1):
        found += [
            box(plan.CABIN, (side * half, -depth / 2), (0.3, depth + 0.3), tall),
            box(plan.CABIN, (side * (DOOR_WIDTH + pier) / 2, 0), (pier, 0.3), tall),
            box(
                plan.CABIN,
                (side * (plan.PORCH_HALF_WIDTH - 0.12), plan.PORCH_DEPTH / 2),
                (0.15, plan.PORCH_DEPTH),
                0.85,
            ),
            box(plan.CABIN, (side * 1.45, plan.PORCH_DEPTH - 0.22), (0.35, 0.35), 0.5),
        ]
    return found


def _swaying() -> list[Thing]:
    """What the wind moves."""
    plants = [
        ("oak", plan.OAK, 3.2, 7.0),
        *(("flowers", np.array(bed), 0.6, 0.6) for bed in BEDS),
        *(
            (tree.kind, tree.spot[::2], 0.25 * tree.height, tree.height)
            for tree in plant()
            if tree.rank < 2
        ),
    ]
    return [
        Thing(
            kind="plant",
            label=label,
            position=(round(x, 2), 0, round(z, 2)),
            radius=round(radius, 2),
            height=round(height, 2),
        )
        for label, (x, z), radius, height in plants
    ]


def _viewpoints(place: Place) -> Array:
    """Spread over all that can be walked on, and more closely in and round the cabin."""
    spots = free_spots(place.walk_map)
    weights = np.where(plan.off_cabin(spots) < 0.5, 2.2, 1.0)
    gaps, chosen = np.linalg.norm(spots, axis=1), [np.zeros(2)]
    for _ in range(VIEWPOINTS):
        chosen.append(spots[(gaps * weights).argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(spots - chosen[-1], axis=1))
    return plan.on_ground(np.array(chosen), np.resize([EYE_HEIGHT, 0.7, 1.6], len(chosen)))
