"""Gaussians as arrays, cameras, file formats and the rasteriser."""

from inkwalk.splats.camera import Camera, world_from_stance
from inkwalk.splats.gaussians import Gaussians, concatenate, discs, patches, unit

__all__ = ["Camera", "Gaussians", "concatenate", "discs", "patches", "unit", "world_from_stance"]
