"""Collars, harnesses and dog coats, carried round to the side that no picture shows."""

from collections.abc import Sequence

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.hero.animals.pigment import dyed, dyed_pixels
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, commonest_colour, mix
from inkwalk.hero.surfaces.maps import disc, sample
from inkwalk.hero.surfaces.sight import Sight
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp

CLOTHED = 0.3
"""The share of a trunk that a coat covers, and straps do not."""
HEM = 0.25
"""The pull towards bare fur on unseen limbs, and towards cloth on the back."""
STEP = 0.012
"""In the template's units, along the neck or the trunk."""
STRAP_STEPS = 3
SECTORS = 10
"""From the throat to the nape."""
LEAST_SECTORS = 3
PLAIN_DYE, PLAIN_LEATHER = 0.16, 0.5
"""How much more a strap must stand out than the fur on either side of it."""
LEATHER_CONTRAST = (0.3, 0.45)
RING_REACH, UNCLOSED = 0.4, 0.2
"""With this share beyond that reach, it is no ring, but the edge of a bow running down a flank."""
TILTS = np.linspace(-0.5, 0.5, 7)


def with_tack(
    surface: BodySurface, built: Posed, colours: Float[Array, "fine 3"], sights: Sequence[Sight]
) -> tuple[Float[Array, "fine 3"], Float[Array, " fine"]]:
    """`colours` with what is worn completed, and how far each fine point is covered by it."""
    topology, twins = surface.topology, surface.twins
    trunk = surface.share("torso")
    sight = max(sights, key=lambda each: float(each.glimpsed @ trunk))
    drawing = sight.drawing
    seen = ramp(sight.glimpsed, 0.05, 0.25) * sample(drawing.within_outline, sight.places)
    dye = sample(cv2.dilate(dyed_pixels(drawing), disc(1)), sight.places)
    pixels, flat = drawing.colour_at(sight.places), sample(drawing.flat, sight.places)
    shown = np.max([each.front * ramp(each.normals[:, 2], 0.35, 0.55) for each in sights], axis=0)
    hidden = 1 - topology.refine(np.maximum(shown, shown[twins]))
    worn = np.zeros(len(colours))
    if (dye * seen) @ trunk > CLOTHED * (seen @ trunk) > 0:
        painted = colours[: topology.size]
        cloth = np.average(painted, axis=0, weights=dyed(painted) * seen * trunk + 1e-9)
        worn = _garment(surface, seen, dye)
        fur = np.median(colours @ LUMA) + 0.05
        weave = ((colours @ LUMA + 0.05) / fur).clip(0.5, 1.5) ** 0.12
        colours = mix(colours, cloth * weave[:, None], worn * hidden)
    else:
        joints = dict(zip(surface.body.joint_names, built.joint_positions, strict=True))
        coat = topology.spread(flat, seen, 25)
        leather = ramp(colour_gap(pixels, coat), *LEATHER_CONTRAST)
        neck, loins = joints["neck"], joints["spine"]
        collar = (1.15 * neck - 0.15 * joints["head"], joints["head"])
        girth = (loins, np.array([0, loins[1], neck[2]]))
        for (start, end), marked, plainness in (
            (collar, leather * drawing.photo, PLAIN_LEATHER),
            (collar, dye, PLAIN_DYE),
            (girth, dye, 2 * PLAIN_DYE),
        ):
            strap, on_it = _strap(surface, start, end, seen * trunk, marked, plainness)
            if on_it.any():
                colour = commonest_colour(pixels, on_it * (0.02 + np.ptp(pixels, axis=1) ** 3))
                edged = colour * (0.7 + 0.3 * ramp(strap, 0.7, 1.0))[:, None]
                colours = mix(colours, edged, ramp(strap, 0.3, 0.5) * (1 - dyed(colours)))
                worn = np.maximum(worn, ramp(strap, 0, 0.1))
    return colours, np.maximum(worn, dyed(colours) * topology.refine(trunk) * float(dye.any()))


def _garment(surface: BodySurface, seen: Array, dye: Array) -> Float[Array, " fine"]:
    twins = surface.twins
    back = surface.share("chest", "belly") * ramp(surface.normals[:, 1], -0.7, -0.3)
    guesses = HEM * (back + 1 - surface.share("torso", "left_shoulder", "right_shoulder"))
    pulls = seen + seen[twins] + guesses.clip(0) + 1e-6
    wanted = (dye * seen + (dye * seen)[twins] + HEM * back) / pulls
    covered = surface.topology.membrane(wanted * (1 - surface.share("head", "ear")), 0.2 * pulls)
    return ramp(surface.topology.refine(covered), 0.47, 0.53)


def _strap(
    surface: BodySurface, start: Array, end: Array, seen: Array, marked: Array, plainness: float
) -> tuple[Float[Array, " fine"], Float[Array, " vertices"]]:
    """The plainest ring between two joints, if any: its cover, and the vertices that show it."""
    length = float(np.linalg.norm(end - start))
    pitch = np.arctan2(*(end - start)[1:])
    stations = int(length / STEP) + 1
    best, found = 0.0, None
    for tilt in pitch + TILTS:
        axis = np.array([0, np.sin(tilt), np.cos(tilt)])
        offsets = surface.vertices - (start + end) / 2
        station = np.rint(offsets @ axis / STEP + stations / 2).astype(int)
        angle = np.arctan2(np.abs(offsets[:, 0]), offsets @ np.cross(axis, [1, 0, 0]))
        sector = (angle / np.pi * SECTORS).astype(int).clip(0, SECTORS - 1)
        within = (station >= 0) & (station < stations) & (np.linalg.norm(offsets, axis=1) < length)
        counts, votes = np.zeros((2, stations, SECTORS))
        np.add.at(counts, (station[within], sector[within]), seen[within])
        np.add.at(votes, (station[within], sector[within]), (seen * marked)[within])
        counts, votes = (ndimage.uniform_filter1d(a, STRAP_STEPS, axis=0) for a in (counts, votes))
        shares, known = votes / (counts + 0.05), counts > 0.25
        padded = np.pad(shares, ((STRAP_STEPS + 1,) * 2, (0, 0)))
        beside = np.maximum(padded[:stations], padded[-stations:])
        merits = ((shares - beside) * known).sum(axis=1) / np.maximum(
            known.sum(axis=1), LEAST_SECTORS + 1
        )
        if merits.max() > best:
            best = merits.max()
            found = axis, (start + end) / 2 + axis * (merits.argmax() - stations / 2) * STEP
    if found is None or best < plainness:
        return np.zeros(len(surface.fine_points)), np.zeros(len(seen))
    axis, centre = found
    apart = np.abs((surface.fine_points - centre) @ axis) / (STRAP_STEPS * STEP)
    near = np.linalg.norm(surface.vertices - centre, axis=1) < RING_REACH
    cut = surface.share("torso") * (apart[: len(seen)] < 1)
    if cut @ ~near > UNCLOSED * cut.sum():
        return np.zeros(len(surface.fine_points)), np.zeros(len(seen))
    body = surface.topology.refine(surface.share("torso") * near)
    strap = ramp(apart, 0.9, 0.0) * ramp(body, 0.2, 0.5)
    return strap, (strap[: len(seen)] > 0.4) * seen * marked
