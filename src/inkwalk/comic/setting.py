"""What kind of place a panel shows, and how good it would be to stand in."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.comic.survey import Survey
from inkwalk.schema import SceneKind
from inkwalk.vision import nouns
from inkwalk.vision.classes import LayoutClass
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.siglip import gist_of

BACKDROP: tuple[LayoutClass, ...] = ("ground", "wall", "sky", "ceiling", "plant")
# Shares of the panel at which each cue counts in full.
AMPLE_GROUND = 0.2
AMPLE_SCENERY = 0.35
HEAD_DOUBT = 0.15  # The layout head is sure that a shop front is a room, and a corridor a street.
BLANK_APPEAL = 0.45
TILTED_APPEAL = 0.55  # Worlds are built for a level camera.
STRAIGHT_PIXELS = 90
FRAME_PIXELS = 15
DRAWN_CONTRAST = 25  # Levels of local contrast that tell a drawn backdrop from a flat one.


def place_chances(image: Rgb, layout: Layout) -> Array:
    """For each of the nouns, the chance that it is the place shown."""
    chances = nouns.chances(gist_of(image).of_whole(), *nouns.PLACES)
    indoors, outdoors = (layout.kinds[kind] + HEAD_DOUBT for kind in ("indoors", "outdoors"))
    chances[nouns.GROUPS == "indoors"] *= 2 * indoors / (indoors + outdoors)
    chances[nouns.GROUPS == "outdoors"] *= 2 * outdoors / (indoors + outdoors)
    return np.asarray(chances / chances.sum())


def scene_kind(survey: Survey) -> SceneKind:
    """A close-up shows no floor."""
    layout, places = survey.layout, place_chances(survey.window.image, survey.layout)
    wide_shot = max(layout.kinds["indoors"], layout.kinds["outdoors"])
    if layout.kinds["close_up"] * (1 - 0.8 * _ground(layout)) > wide_shot:
        return "close_up"
    return "indoors" if nouns.share(places, "indoors") > 0.5 else "outdoors"


def setting_appeal(survey: Survey) -> float:
    """From 0 to 1: ground to stand on, a drawn setting, little lettering, a usable shape."""
    layout = survey.layout
    scenery = min(1, drawn_scenery(survey.window.image, layout) / AMPLE_SCENERY)
    width, height = survey.window.box[2:]
    shape = min(1, 2 * min(width, height) / max(width, height)) ** 1.5
    open_view = 1 - layout.chance_of("balloon").mean()
    wide_shot = 1 - 0.75 * layout.kinds["close_up"]
    level = TILTED_APPEAL if _is_tilted(survey.window.image) else 1
    blank = nouns.share(place_chances(survey.window.image, layout), "nowhere")
    drawn = (0.15 + 0.85 * scenery) * np.interp(blank, (0, 1), (1, BLANK_APPEAL))
    return level * float((0.3 + 0.7 * _ground(layout)) * drawn * shape * open_view * wide_shot)


def _is_tilted(image: Rgb) -> bool:
    """Whether the long steep lines, which are door posts and corners, nearly all lean."""
    edges = cv2.Canny(cv2.GaussianBlur(image, (0, 0), 1), 60, 160)
    edges[:, :FRAME_PIXELS] = edges[:, -FRAME_PIXELS:] = 0
    lines = cv2.HoughLinesP(edges, 1, np.pi / 180, 60, None, STRAIGHT_PIXELS, 3)
    if lines is None:
        return False
    across, down = np.abs(np.diff(lines.reshape(-1, 2, 2), axis=1)[:, 0]).T
    lean = np.degrees(np.arctan2(across, down))
    steep, upright = down[lean < 35].sum(), down[lean < 5].sum()
    return bool(steep > 8 * STRAIGHT_PIXELS and upright < 0.2 * steep)


def _ground(layout: Layout) -> float:
    return float(min(1, layout.chance_of("ground").mean() / AMPLE_GROUND))


def drawn_scenery(image: Rgb, layout: Layout) -> float:
    """The share of the panel that is backdrop or ground with something drawn on it."""
    setting = layout.chance_of(*BACKDROP)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
    drawn = (2 * stretch(contrast > DRAWN_CONTRAST, setting.shape)).clip(max=1)
    return float((setting**2 * drawn).mean())
