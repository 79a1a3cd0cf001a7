"""How long, and at what size, a full hero is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    bound_steps: int = 300
    free_steps: int = 1500
    coat_steps: int = 200
    splats: int = 40_000
    """Without the ink outline. There are fewer if the file would pass its limit."""
    bound_share: float = 0.6
    """Of the splats, in the first stage."""
    side: int = 512
    """Of each view, in pixels."""

    @property
    def steps(self) -> int:
        return self.bound_steps + self.free_steps


PRESETS = {"default": Preset(), "paper": Preset(15_000, 25_000, 1_000, bound_share=1.0)}
