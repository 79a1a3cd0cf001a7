"""The training loop, the same for every binding."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

import numba
import numpy as np
from numba.core import event

from inkwalk.arrays import Array
from inkwalk.fit.backdrop import plain_backdrop
from inkwalk.fit.bindings import Free, InShell, OnFaces
from inkwalk.fit.checkpoint import State
from inkwalk.fit.clock import Clock
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.dome import DOME_SPLATS, wants_dome
from inkwalk.fit.growth import regrown
from inkwalk.fit.recipe import Recipe
from inkwalk.fit.scores import decibels, mean_psnr
from inkwalk.fit.seeds import seed_splats
from inkwalk.fit.settings import MOST_SPLATS, FitProgress, Settings
from inkwalk.fit.stage import DISTANCE, stage_of, staged_proxy, staged_views
from inkwalk.fit.stepper import Stepper, coarser
from inkwalk.fit.views import View, Views
from inkwalk.rig.shell import Shell
from inkwalk.splats import Gaussians

SPLATS_PER_ROOT_STEP = 1000
"""The default budget: more splats make each step slower, so it grows slowly with the steps."""
STEPS_PER_CORE_SECOND = 20
SEEDED = 0.3
"""The share of the budget that training starts with."""
GUIDE_SHARE, GUIDE_BUDGET = 0.06, 0.3
"""Of the time and of the splats, for the free fit that a proxy is made from."""
SMALLEST_GUIDE = 1000
"""Splats. Fewer show no surface, so a smaller budget holds only once they are bound."""
LATEST_BINDING = 0.3
"""However long the proxy takes, the rest of the allowance is left to train on it."""
SPLATS_PER_FACE, FEWEST_FACES, MOST_FACES = 10, 100, 40_000
SCORED_VIEWS, SCORE_EVERY = 4, 250
"""The best result is chosen on this many training views, every so many steps."""


class Trainer:
    def __init__(
        self,
        views: Views,
        settings: Settings,
        state: State | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        self._settings, self._recipe = settings, recipe or Recipe()
        self._clock = Clock(settings, state.share if state else 0.0)
        self._random = np.random.default_rng(state.steps if state else 0)
        self._stage = stage_of(views.train)
        self._views = staged_views(self._stage, views.train)
        backdrop = plain_backdrop(self._views)
        self.backdrop = None if backdrop is None else backdrop[:3] / 255
        by_time = (settings.seconds or np.inf) * STEPS_PER_CORE_SECOND * numba.get_num_threads()
        self._likely_steps = min(by_time, settings.steps or np.inf)
        self._budget = settings.max_splats or min(
            int(SPLATS_PER_ROOT_STEP * self._likely_steps**0.5), MOST_SPLATS
        )
        is_free = settings.binding == "free"
        self.has_dome = is_free and wants_dome(views.train, self._budget)
        self._budget -= DOME_SPLATS * self.has_dome
        self._guide_budget = max(int(GUIDE_BUDGET * self._budget), SMALLEST_GUIDE)
        self._best: tuple[float, Gaussians | Shell | None] = (-np.inf, None)
        if state is None:
            count = int(SEEDED * self._budget) if is_free else self._guide_budget
            points, colours = self._stage.points(views.points), views.point_colours
            with event.install_listener("numba:compile", self._clock):
                seeds = seed_splats(
                    self._views, points, colours, count, DISTANCE, self._random, backdrop
                )
            state = State(Cloud.fresh(seeds))
        if settings.max_splats and (is_free or state.proxy):
            state.cloud = state.cloud.taken(_most_opaque(state.cloud.splats, self._budget))
        self.state = state
        self._binding = self._binding_of(state)

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    def run(self) -> Iterator[FitProgress]:
        """Trains, pausing after each step. `state` and `best` may be read in any pause."""
        with event.install_listener("numba:compile", self._clock):
            if self._settings.binding != "free" and self.state.proxy is None:
                steps = int(self._recipe.fewest_large_steps / GUIDE_SHARE)
                brief = replace(
                    self._recipe, degree_every=np.inf, resets=(), fewest_large_steps=steps
                )
                yield from self._train(0.0, GUIDE_SHARE, self._guide_budget, brief)
                self._bind()
            yield from self._train(self.state.bound_at, 1.0, self._budget, self._recipe)

    def best(self) -> Gaussians | Shell:
        """What has matched the training pictures best so far, in the views' own units."""
        self._score()
        best = self._best[1]
        assert best is not None
        if isinstance(best, Shell):
            return replace(best, proxy=staged_proxy(self._stage.undone, best.proxy))
        if self._settings.max_splats:
            best = best[_most_opaque(best, self._budget)]
        return self._stage.undone.splats(best)

    def psnr(self, splats: Gaussians, views: list[View]) -> float:
        """Of splats and views in their own units, however small those are."""
        staged = staged_views(self._stage, views)
        return mean_psnr(self._stage.splats(splats), staged, self.backdrop)

    def _train(
        self, start: float, end: float, budget: int, recipe: Recipe
    ) -> Iterator[FitProgress]:
        state, step = self.state, Stepper(self._random, self.backdrop)
        pixels = int(np.mean([view.picture[..., 0].size for view in self._views]))
        before = grown_at = (state.share - start) / (end - start)
        halvings, error = recipe.halvings(before, pixels), np.nan
        # Resized when first shown, since a short run on many pictures never shows most.
        resized: dict[int, View] = {}
        order: list[int] = []
        steps_since_growth = 0
        while (share := self._clock.share) < end:
            progress = (share - start) / (end - start)
            if halvings > recipe.halvings(progress, pixels) and recipe.affords(
                pixels >> halvings - 1, self._clock.steps_in_time
            ):
                halvings, resized = halvings - 1, {}
            self._add_harmonics(recipe.coefficients(progress))
            if recipe.grows(progress, progress - grown_at, steps_since_growth):
                count = recipe.count(progress, grown_at, len(state.cloud), budget)
                # Two shuffled rounds' worth of steps have surely taken in every view.
                state.cloud = regrown(
                    state.cloud, count, recipe, steps_since_growth >= 2 * len(self._views)
                )
                grown_at, steps_since_growth = progress, 0
            if state.steps % SCORE_EVERY == SCORE_EVERY - 1:
                self._score()
            if recipe.resets_between(before, progress, self._likely_steps):
                state.cloud.splats.opacities.clip(
                    None, recipe.reset_opacity, out=state.cloud.splats.opacities
                )

            order = order or self._random.permutation(len(self._views)).tolist()
            index = order.pop()
            if index not in resized:
                resized[index] = coarser(self._views[index], halvings)
            focal = self._views[index].camera.focal
            latest = step(state.cloud, self._binding, resized[index], focal, recipe.rates(progress))
            error = latest if np.isnan(error) else 0.95 * error + 0.05 * latest
            before, steps_since_growth = progress, steps_since_growth + 1
            self._clock.tick()
            state.share, state.steps = self._clock.share, state.steps + 1
            yield FitProgress(state.share, state.steps, len(state.cloud), decibels(error))

    def _bind(self) -> None:
        # Only bound fits pay for importing the mesh libraries.
        from inkwalk.fit.proxy import make_proxy

        state, guide = self.state, self.state.cloud.splats
        cameras = [view.camera for view in self._views]
        faces = min(max(self._budget // SPLATS_PER_FACE, FEWEST_FACES), MOST_FACES)
        state.proxy = make_proxy(guide, cameras, faces)
        self._binding = binding = self._binding_of(state)
        assert isinstance(binding, InShell)
        cloud = binding.start(guide, self._random)
        state.cloud = cloud.taken(np.sort(self._random.permutation(len(cloud))[: self._budget]))
        self._clock.wind_back_to(LATEST_BINDING)
        state.share = state.bound_at = min(self._clock.share, LATEST_BINDING)
        self._best = (-np.inf, None)

    def _binding_of(self, state: State) -> Free:
        if state.proxy is None:
            return Free()
        return (OnFaces if self._settings.binding == "faces" else InShell)(state.proxy)

    def _add_harmonics(self, count: int) -> None:
        cloud = self.state.cloud
        if (more := count - cloud.splats.harmonics.shape[1]) > 0:
            harmonics = np.pad(cloud.splats.harmonics, ((0, 0), (0, more), (0, 0)))
            self.state.cloud = replace(cloud, splats=replace(cloud.splats, harmonics=harmonics))

    def _score(self) -> None:
        cloud, proxy = self.state.cloud, self.state.proxy
        spaced = self._views[:: -(-len(self._views) // SCORED_VIEWS)]
        score = mean_psnr(self._binding.in_world(cloud), spaced, self.backdrop)
        if score > self._best[0]:
            splats = deepcopy(cloud.splats)
            self._best = score, splats if proxy is None else Shell(proxy, cloud.homes, splats)


def _most_opaque(splats: Gaussians, count: int) -> Array:
    return np.sort(np.argsort(-splats.opacities)[:count])
