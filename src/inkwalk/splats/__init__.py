"""Gaussians as arrays, cameras, file formats and the rasteriser."""

from inkwalk.splats.camera import Camera, world_from_stance
from inkwalk.splats.files import Capture, load_capture, load_splats, save_capture, save_splats
from inkwalk.splats.gaussians import Gaussians, concatenate, discs, patches, unit
from inkwalk.splats.panorama import render_around
from inkwalk.splats.rasterise import Frame, render

__all__ = [
    "Camera",
    "Capture",
    "Frame",
    "Gaussians",
    "concatenate",
    "discs",
    "load_capture",
    "load_splats",
    "patches",
    "render",
    "render_around",
    "save_capture",
    "save_splats",
    "unit",
    "world_from_stance",
]
