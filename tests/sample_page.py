"""A four-panel comic that the project draws itself, with the truth about what is where."""

# ruff: noqa: E501 (a shape reads best with its points on one line)

import functools

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import CubicSpline

PAGE_SIZE = (1100, 900)
PANEL_BOXES = [(30, 30, 510, 410), (560, 30, 510, 410), (30, 460, 510, 410), (560, 460, 510, 410)]

# Where each figure's feet are in its panel, its scale, and the way it faces.
DOG_PLACES = [(330, 372, 0.95, -1), (215, 380, 1.2, 1), (185, 376, 1.05, 1), (180, 378, 1.0, 1)]
CHILD_PLACES = {0: (110, 368, 1.0, 1), 3: (405, 372, 1.0, -1)}
DOG_EXTENT = (-97, -156, 115, 1)
CHILD_EXTENT = (-43, -227, 69, 1)

SUPERSAMPLE = 3
INK, PAPER, WHITE = "#2a2024", "#fffdf6", "#ffffff"
FUR, DARK_FUR, SHADED_FUR, CREAM = "#dd9448", "#7d4524", "#b87334", "#fdf0d8"
SKIN, RED, SHADOW = "#f6c8a0", "#dc3f3a", "#74ad55"


def _figure_box(panel, place, extent):
    x, y, scale, facing = place
    left, top, right, bottom = (scale * side for side in extent)
    x += PANEL_BOXES[panel][0] + min(facing * left, facing * right)
    y += PANEL_BOXES[panel][1] + top
    return round(x), round(y), round(right - left), round(bottom - top)


# Panel index to [x, y, w, h] on the page.
DOG_BOXES = {i: _figure_box(i, place, DOG_EXTENT) for i, place in enumerate(DOG_PLACES)}
CHILD_BOXES = {i: _figure_box(i, place, CHILD_EXTENT) for i, place in CHILD_PLACES.items()}


class Pen:
    """Draws inked shapes in a frame of its own; points are given flat, as x, y, x, y..."""

    def __init__(self, image, x=0, y=0, scale=1.0, facing=1):
        self.image, self.draw = image, ImageDraw.Draw(image)
        self.origin, self.scale = np.array([x, y]), np.array([scale * facing, scale])

    def at(self, *place):
        return Pen(self.image, *place)

    def _pixels(self, points):
        return ((self.origin + self.scale * np.reshape(points, (-1, 2))) * SUPERSAMPLE).tolist()

    def line(self, points, colour=INK, width=2.2):
        pixels, radius = self._pixels(points), width * SUPERSAMPLE / 2
        self.draw.line(pixels, colour, round(2 * radius))
        for pixel in pixels:
            self.draw.circle(pixel, radius, colour)

    def curve(self, points, colour=INK, width=2.2):
        self.line(_spline(points, "natural"), colour, width)

    def polygon(self, points, fill, inked=True):
        self.draw.polygon(self._pixels(points), fill)
        if inked:
            self.line(np.append(points, np.ravel(points)[:2]))

    def blob(self, points, fill, inked=True):
        self.polygon(_spline([*points, *points[:2]], "periodic"), fill, inked)

    def box(self, left, top, right, bottom, fill, inked=True):
        self.polygon([left, top, right, top, right, bottom, left, bottom], fill, inked)

    def oval(self, x, y, rx, ry, fill, inked=True):
        turn = np.linspace(0, 2 * np.pi, 60)
        self.polygon(np.c_[x + rx * np.cos(turn), y + ry * np.sin(turn)], fill, inked)

    def limb(self, points, fill, width):
        self.curve(points, INK, width * self.scale[1] + 4.4)
        self.curve(points, fill, width * self.scale[1])

    def puffs(self, circles, fill):
        """Overlapping circles under one outline: a cloud or a tree's crown."""
        for inked in (True, False):
            for x, y, radius in circles:
                self.oval(x, y, radius + inked, radius + inked, fill, inked)


def _spline(points, ends):
    knots = np.reshape(points, (-1, 2))
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5)]
    return CubicSpline(along, knots, bc_type=ends)(np.linspace(0, along[-1], 12 * len(knots)))


# fmt: off
def draw_dog(pen):
    pen.oval(-4, -2, 84, 8, SHADOW, inked=False)
    pen.blob([-50, -70, -26, -66, -30, -42, -38, -27, -34, -12, -24, -7, -27, -1, -45, -2, -52, -28], SHADED_FUR)
    pen.blob([26, -66, 48, -70, 50, -40, 54, -14, 65, -8, 62, -1, 43, -2, 35, -36], SHADED_FUR)
    pen.blob([-58, -92, -76, -104, -83, -122, -84, -140, -94, -128, -94, -106, -82, -88, -64, -77], FUR)
    pen.blob([-83, -122, -84, -140, -94, -128, -95, -116], CREAM)
    pen.blob([
        -56, -95, -20, -94, 14, -98, 34, -116, 46, -130, 70, -112, 60, -88, 50, -62, 36, -48,
        32, -30, 31, -14, 40, -8, 38, 0, 18, -1, 14, -22, 11, -44, -4, -47, -26, -54, -40, -56,
        -50, -42, -63, -28, -63, -13, -54, -7, -57, 0, -76, -2, -79, -30, -73, -50, -72, -78,
    ], FUR)
    pen.blob([-50, -93, -20, -92, 8, -94, 4, -78, -18, -70, -42, -76], DARK_FUR, inked=False)
    pen.blob([56, -96, 57, -84, 48, -63, 37, -53, 34, -68, 42, -88], CREAM, inked=False)
    pen.blob([17, -16, 29, -16, 31, -11, 38, -7, 37, -2, 19, -3], CREAM, inked=False)
    pen.blob([-76, -15, -65, -15, -62, -10, -56, -6, -58, -2, -74, -4], CREAM, inked=False)
    pen.curve([11, -44, 11, -58, 15, -68], width=1.6)
    pen.curve([-40, -56, -38, -64, -41, -72], width=1.6)
    pen.limb([30, -109, 43, -98, 61, -94], RED, 7)
    pen.oval(60, -85, 5, 5, "#ffd447")
    pen.blob([80, -112, 92, -110, 94, -97, 87, -93, 81, -100], "#f0788a")
    pen.blob([38, -134, 48, -151, 68, -154, 82, -143, 90, -135, 107, -131, 111, -120, 100, -109, 78, -105, 58, -103, 42, -114], FUR)
    pen.blob([80, -128, 90, -133, 106, -129, 109, -120, 99, -111, 78, -107, 68, -112], CREAM, inked=False)
    pen.curve([102, -112, 88, -112, 76, -118], width=1.8)
    pen.oval(108, -128, 6.5, 5.5, INK)
    pen.oval(73, -136, 4, 5, INK)
    pen.oval(74.5, -138, 1.6, 1.6, WHITE, inked=False)
    pen.blob([56, -150, 42, -151, 30, -136, 28, -114, 38, -107, 50, -118, 57, -136], DARK_FUR)


def draw_child(pen):
    pen.oval(2, -2, 44, 7, SHADOW, inked=False)
    for hip, foot in ((-11, -16), (11, 14)):
        pen.limb([hip, -74, (hip + foot) / 2 + 1, -42, foot, -14], SKIN, 13)
        pen.blob([foot - 9, -15, foot + 5, -16, foot + 19, -7, foot + 15, 0, foot - 9, -1], RED)
    pen.polygon([-22, -98, 22, -98, 25, -56, 3, -56, 0, -72, -3, -56, -25, -56], "#3d69b0")
    pen.limb([18, -148, 42, -140, 58, -162], SKIN, 10)
    pen.oval(60, -167, 8, 8, SKIN)
    pen.limb([-20, -146, -32, -122, -34, -98], SKIN, 10)
    pen.oval(-34, -93, 8, 8, SKIN)
    pen.polygon([-16, -160, 16, -160, 34, -151, 30, -133, 21, -136, 24, -94, -24, -94, -21, -130, -35, -134, -28, -153], "#ffcf3f")
    for y in (-122, -108):
        pen.line([-19, y, 19, y], "#f08a33", 5)
    pen.oval(2, -187, 29, 30, SKIN)
    pen.blob([-27, -176, -32, -200, -18, -221, 8, -225, 29, -214, 33, -199, 18, -204, 0, -201, -14, -196, -19, -182], "#5a3524")
    pen.oval(-24, -181, 5, 6, SKIN)
    for x in (2, 20):
        pen.oval(x, -188, 2, 3, INK)
    pen.oval(-7, -177, 5, 3.5, "#f3a08c", inked=False)
    pen.curve([2, -173, 11, -168, 20, -174], width=1.8)


def draw_meadow(pen, seed):
    for y in range(240):
        pen.box(0, y, 510, y + 1, (140 + y // 3, 204 + y // 7, 240), inked=False)
    pen.blob([-80, 260, 20, 196, 140, 186, 270, 214, 400, 180, 520, 196, 600, 270, 260, 300], "#a9d6a0")
    pen.box(-5, 245, 515, 415, "#96cc68")
    for x, y in np.random.default_rng(seed).uniform((10, 270), (500, 402), (20, 2)):
        pen.line([x - 5, y - 6, x - 2, y, x, y - 9, x + 2, y, x + 6, y - 6], "#558f42", 1.4)


def _cloud(pen):
    pen.puffs([(-30, 4, 15), (-8, -5, 22), (18, 0, 18), (38, 6, 12)], WHITE)


def _tree(pen):
    pen.polygon([-26, 0, -15, -18, -13, -130, 13, -130, 15, -18, 28, 0], "#94623c")
    pen.curve([-4, -20, -2, -48, -5, -76], width=1.3)
    pen.puffs([(-52, -140, 36), (-30, -182, 40), (20, -190, 42), (54, -146, 38), (0, -136, 42)], "#4c9e52")
    for x, y in ((-50, -140), (-18, -186), (30, -172), (8, -124), (58, -136)):
        pen.oval(x, y, 5.5, 5.5, RED)


def _house(pen):
    pen.box(30, -165, 48, -120, "#b5654a")
    pen.box(-70, -100, 70, 0, "#fbe6bd")
    pen.polygon([-84, -98, -48, -150, 48, -150, 84, -98], "#cf5a45")
    pen.box(-48, -68, -14, 0, "#4a82b8")
    pen.oval(-21, -33, 1.5, 1.5, INK)
    for x, y in ((10, -72), (30, -72), (10, -52), (30, -52)):
        pen.box(x, y, x + 20, y + 20, "#c9ebf7")


def _fence(pen, pickets):
    for y in (-44, -20):
        pen.box(-6, y, 26 * pickets - 4, y + 8, "#e6dcc6")
    for x in range(0, 26 * pickets, 26):
        pen.polygon([x, 0, x, -54, x + 8, -64, x + 16, -54, x + 16, 0], PAPER)
# fmt: on


def _ball(pen):
    pen.oval(0, 0, 17, 4, SHADOW, inked=False)
    pen.oval(0, -15, 15, 15, RED)
    pen.curve([-13, -19, 0, -13, 13, -18], WHITE, 3.5)


def _balloon(pen, x, y, text, tail):
    font = ImageFont.load_default(17 * SUPERSAMPLE)
    style = {"font": font, "anchor": "mm", "align": "center", "stroke_width": 1}
    _, _, right, bottom = np.array(pen.draw.textbbox((0, 0), text, **style)) / SUPERSAMPLE
    for inked in (True, False):
        pen.polygon([x - 18, y, *tail, x + 18, y], WHITE, inked)
        pen.oval(x, y, right * 1.2 + 14 + inked, bottom * 1.3 + 14 + inked, WHITE, inked)
    pen.draw.text((x * SUPERSAMPLE, y * SUPERSAMPLE), text, INK, **style)


def _lost_ball(pen):
    _house(pen.at(405, 262))
    _fence(pen.at(4, 260), 12)
    _balloon(pen, 165, 58, "WHERE IS OUR\nBALL, PIP?", (128, 128))


def _on_the_scent(pen):
    _cloud(pen.at(90, 70))
    _fence(pen.at(4, 260), 7)
    _tree(pen.at(425, 290))
    _balloon(pen, 250, 120, "SNIFF!\nSNIFF!", (286, 184))


def _found(pen):
    _cloud(pen.at(90, 60))
    _house(pen.at(70, 250, 0.5))
    _tree(pen.at(410, 310, 1.15))
    _ball(pen.at(360, 366))
    _balloon(pen, 240, 140, "WOOF!", (258, 198))


def _home_again(pen):
    _cloud(pen.at(440, 50, 0.9))
    _tree(pen.at(70, 268, 0.85))
    _fence(pen.at(170, 260), 13)
    _ball(pen.at(322, 384))
    _balloon(pen, 290, 70, "GOOD DOG,\nPIP!", (362, 140))


@functools.cache
def _draw():
    page = Image.new("RGB", [side * SUPERSAMPLE for side in PAGE_SIZE], PAPER)
    for index, scenery in enumerate([_lost_ball, _on_the_scent, _found, _home_again]):
        x, y, width, height = (side * SUPERSAMPLE for side in PANEL_BOXES[index])
        pen = Pen(Image.new("RGB", (width, height)))
        draw_meadow(pen, seed=index)
        scenery(pen)
        draw_dog(pen.at(*DOG_PLACES[index]))
        if index in CHILD_PLACES:
            draw_child(pen.at(*CHILD_PLACES[index]))
        pen.draw.rectangle((0, 0, width - 1, height - 1), outline=INK, width=3 * SUPERSAMPLE)
        page.paste(pen.image, (x, y))
    return page.resize(PAGE_SIZE, Image.Resampling.LANCZOS)


def draw_sample_page() -> Image.Image:
    """Pip the dog finds a lost ball. Pip is in every panel, and a child in the first and last."""
    return _draw().copy()
