"""What training does when, as functions of its progress from 0 to 1."""

from dataclasses import dataclass

from inkwalk.fit.adam import Rates
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE

FIRST_RATES = Rates(
    move=0.3, stretch=0.04, turn=0.04, colour=0.01, opacity=0.1, harmonics=0.012, fading=2e-3
)
LAST_RATES = Rates(
    move=0.008, stretch=0.008, turn=0.008, colour=0.001, opacity=0.04, harmonics=0.003, fading=3e-4
)


@dataclass(frozen=True)
class Recipe:
    first_rates: Rates = FIRST_RATES
    last_rates: Rates = LAST_RATES
    degree_every: float = 0.1
    coarsest_pixels: int = 140 * 140
    doubling_every: float = 0.15
    """Pictures start coarse and double their pixels this often, or faster if they are large."""
    full_size_by: float = 0.7
    large_pixels: int = 300_000
    fewest_large_steps: int = 300
    """Pictures stay below a large size if the time left holds fewer steps at it."""

    growth_ends: float = 0.6
    growth_every: float = 0.02
    fewest_steps_between: int = 30
    most_doubled: float = 0.4
    """The share of the splats that one round may double."""
    doubt: float = 3.0
    """Showings added to each splat's own, so that one rare view does not make it grow."""
    smallest_split: float = 0.5
    """In pixels. Smaller splats are cloned."""
    split_opacity: float = 0.9
    faintest: float = 0.02
    resets: tuple[float, ...] = (0.2,)
    reset_opacity: float = 0.1
    fewest_steps_to_reset: int = 1500
    """A shorter run has no time to recover."""

    def rates(self, progress: float) -> Rates:
        pairs = zip(self.first_rates, self.last_rates, strict=True)
        return Rates(*(first * (last / first) ** progress for first, last in pairs))

    def coefficients(self, progress: float) -> int:
        return COEFFICIENTS_BY_DEGREE[min(3, int(progress / self.degree_every))]

    def halvings(self, progress: float, pixels: int) -> int:
        """How many times over a picture's pixels are halved."""
        most = (pixels // self.coarsest_pixels).bit_length() - 1
        every = min(self.doubling_every, self.full_size_by / max(most, 1))
        return max(0, most - int(progress / every))

    def affords(self, pixels: int, steps_left: float) -> bool:
        """Whether to double pictures to `pixels`, given the steps left at their present size."""
        return pixels < self.large_pixels or steps_left / 2 >= self.fewest_large_steps

    def grows(self, progress: float, progress_since: float, steps_since: int) -> bool:
        due = progress_since >= self.growth_every and steps_since >= self.fewest_steps_between
        return due and progress - progress_since < self.growth_ends

    def count(self, progress: float, grown_at: float, count: int, budget: int) -> int:
        """How many splats there should be, on a straight line to the budget."""
        share = min(1.0, (progress - grown_at) / (self.growth_ends - grown_at))
        return round(count + (budget - count) * share)

    def resets_between(self, before: float, progress: float, steps: float) -> bool:
        due = any(before < moment <= progress for moment in self.resets)
        return due and steps >= self.fewest_steps_to_reset
