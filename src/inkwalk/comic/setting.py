"""What kind of place a panel shows, and how good it would be to stand in."""

import cv2
import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic.objects import SURE_NOUN
from inkwalk.comic.survey import Survey
from inkwalk.schema import SceneKind
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.layout_head import LayoutClass

BACKDROP: tuple[LayoutClass, ...] = ("ground", "wall", "sky", "ceiling", "plant")
# Shares of the panel at which each cue counts in full.
AMPLE_GROUND = 0.2
AMPLE_SCENERY = 0.35
AMPLE_NATURE = 0.1
STREET_NOUNS = {"bench", "bicycle", "boat", "bus", "car", "fire hydrant", "motorcycle", "truck"}
TILTED_APPEAL = 0.55  # Worlds are built for a level camera.
STRAIGHT_PIXELS = 90
FRAME_PIXELS = 15
DRAWN_CONTRAST = 25  # Levels of local contrast that tell a drawn backdrop from a flat one.


def scene_kind(survey: Survey) -> SceneKind:
    """The head's verdict, tempered by its own maps: a room has no sky, a close-up no floor."""
    layout = survey.layout
    nature = min(1, layout.chance_of("plant", "sky").mean() / AMPLE_NATURE)
    odds = dict(layout.kinds)
    odds["indoors"] *= 1 - 0.5 * nature
    if any(one.noun in STREET_NOUNS and one.score > SURE_NOUN for one in survey.detections):
        odds["outdoors"] += odds.pop("indoors")  # The head takes a shop front for a room.
    odds["close_up"] *= 1 - 0.8 * _ground(layout)
    return max(odds, key=odds.__getitem__)


def setting_appeal(survey: Survey) -> float:
    """From 0 to 1: ground to stand on, a drawn setting, little lettering, a usable shape."""
    layout = survey.layout
    scenery = min(1, drawn_scenery(survey.window.image, layout) / AMPLE_SCENERY)
    width, height = survey.window.box[2:]
    shape = min(1, 2 * min(width, height) / max(width, height)) ** 1.5
    open_view = 1 - layout.chance_of("balloon").mean()
    wide_shot = 1 - 0.75 * layout.kinds["close_up"]
    level = TILTED_APPEAL if _is_tilted(survey.window.image) else 1
    return level * float(
        (0.3 + 0.7 * _ground(layout)) * (0.25 + 0.75 * scenery) * shape * open_view * wide_shot
    )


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
