"""What Gemini can do for a hero: stand a portrait on its feet, and groom the coat pass's views."""

import numpy as np
from PIL import Image, ImageOps

from inkwalk.arrays import Rgb, Rgba
from inkwalk.comic.load import Picture
from inkwalk.fit.views import View
from inkwalk.hero.full.coat import VIEWS
from inkwalk.hero.full.editors import Editor, with_colours
from inkwalk.hero.surfaces.medium import blur_within
from inkwalk.ink.rasters import depth_inside, mix, ramp
from inkwalk.pipeline.hero_figure import Figure, find_figure
from inkwalk.pipeline.hosted_painting import likeness, on_ground
from inkwalk.rig.hero import Hero
from inkwalk.schema import BodyKind
from inkwalk.services import Link
from inkwalk.services.gemini.pictures import Easel

GROUND = "#8fa3b0"
"""Neither a white coat nor a black one is lost against it."""
CANVAS: dict[BodyKind, tuple[int, int]] = {"quadruped": (1152, 864), "biped": (832, 1248)}
STANCES: dict[BodyKind, str] = {
    "quadruped": "on all four legs, seen from the side and a little from the front, with its legs"
    " apart, its tail clear and its face turned towards us",
    "biped": "upright and facing us, with its feet apart and its empty hands away from its sides",
}
PORTRAIT = """\
The picture shows one character, who may be cropped or seated. Show this very character whole, \
standing {stance}. Keep its face, build, colours, markings and clothes, and the medium: a \
photograph stays a photograph, and a drawing keeps its style. Invent only what is hidden. Leave a \
margin all round, on this same plain background, with no floor, shadow, text or other figure."""
COAT = """\
Picture 1 is a render of a 3D model of the character in picture 2. Retouch picture 1 so that its \
surface has the fine detail of picture 2: strands of fur and the weave of cloth if that is a \
photograph, or clean lines and flat colours if it is a drawing. Keep the outline, pose, camera, \
markings, even light and plain background exactly. Add no shadow, shine or text."""
BROAD = 0.03
"""Of a view's side. Colour that varies more slowly than this stays the hero's own."""
RIM = (0.002, 0.01)
"""Of a view's side, over which an edit fades in: its outline is never quite ours."""


def completed(link: Link, figure: Figure, body: BodyKind) -> tuple[Picture, Figure]:
    """A picture of the figure standing whole, and the figure in that."""

    def found(painted: Rgb) -> tuple[Picture, Figure]:
        picture = Picture(np.array(Image.fromarray(painted).convert("RGBA")), CANVAS[body])
        if (standing := find_figure(picture, None)) is None:
            raise link.error("failed", "no figure is in its picture")
        return picture, Figure(standing.cutout, body, figure.rivals)

    cutout = Image.fromarray(on_ground(figure.cutout.pixels, GROUND))
    canvas = np.array(ImageOps.pad(cutout, CANVAS[body], color=GROUND))
    easel = Easel(link, 1, ["The figure, cut out of its picture"])
    return easel.paint_for(found, PORTRAIT.format(stance=STANCES[body]), canvas)


def hosted_editor(link: Link, hero: Hero) -> Editor:
    easel = Easel(link, VIEWS, [f"{VIEWS} views of the hero", "The hero's picture"])
    reference = likeness(hero)

    def edit(view: View) -> Rgba:
        painted = easel.paint(COAT, on_ground(view.picture, GROUND), [reference])
        side, inside = max(view.camera.size), view.picture[..., 3] > 127
        own = view.picture[..., :3] / np.float32(255)
        share = ramp(depth_inside(inside), RIM[0] * side, RIM[1] * side)
        # Each view comes back in a light of its own, on which no two would agree.
        change = painted / np.float32(255) - own
        change -= blur_within(change, share, BROAD * side)
        return with_colours(view, mix(own, own + change, share[..., None]))

    return edit
