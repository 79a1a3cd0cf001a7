"""From posed pictures to a file of splats, with checkpoints on the way."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.fit.checkpoint import fingerprint, load_checkpoint, save_checkpoint
from inkwalk.fit.dome import dome_behind
from inkwalk.fit.load import load_views
from inkwalk.fit.settings import Binding, FitProgress, Settings
from inkwalk.fit.trainer import Trainer
from inkwalk.fit.views import Views
from inkwalk.pipeline.outputs import check_replaceable
from inkwalk.rig.model import Model
from inkwalk.rig.model_file import save_model
from inkwalk.rig.shell import Shell
from inkwalk.splats import Gaussians, concatenate, spz
from inkwalk.splats.files import Capture, check_format, losses_in, save_capture

CHECKPOINT_SECONDS = 30


@dataclass(frozen=True)
class Fitted:
    splats: int
    steps: int
    """With those of the run that it resumed."""
    seconds: float
    train_psnr: float
    test_psnr: float | None
    """Over black or the plain backdrop, and None where the views have no test frames."""
    notes: list[str]


def checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint")


def fit_splats(
    views: str | PathLike[str],
    output: str | PathLike[str],
    *,
    seconds: float | None = None,
    steps: int | None = None,
    max_splats: int | None = None,
    binding: Binding = "free",
    progress: Callable[[FitProgress], None] | None = None,
) -> Fitted:
    """Trains splats on posed pictures, resuming from `output`'s checkpoint if it has one.

    `progress` is called after each step. On Ctrl-C, or if it raises, the checkpoint and the best
    result so far are saved before the exception goes on.
    """
    settings, output = Settings(seconds, steps, max_splats, binding), Path(output)
    check_format(output)
    check_replaceable(output)
    loaded, checkpoint = load_views(Path(views)), checkpoint_of(output)
    job = fingerprint(loaded.train, binding)
    with _ctrl_c_deferred() as pressed:
        trainer = Trainer(
            loaded, settings, load_checkpoint(job, checkpoint) if checkpoint.exists() else None
        )
        saved_at = time.monotonic()
        for report in trainer.run():
            try:
                if progress:
                    progress(report)
                if pressed.is_set():
                    raise KeyboardInterrupt
            except BaseException:
                save_checkpoint(trainer.state, job, checkpoint)
                _save(trainer, loaded, output)
                raise
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save_checkpoint(trainer.state, job, checkpoint)
                saved_at = time.monotonic()
        trained_for = trainer.seconds
        save_checkpoint(trainer.state, job, checkpoint)
        try:
            splats, notes = _save(trainer, loaded, output)
        except InkwalkError as error:
            kept = f"Rename {checkpoint} to match the new name, and the training is not repeated."
            raise InkwalkError(f"{error} {kept}") from error
        checkpoint.unlink()
    sample = loaded.train[:: 1 + len(loaded.train) // 12]
    test_psnr = trainer.psnr(splats, loaded.test) if loaded.test else None
    return Fitted(
        len(splats),
        trainer.state.steps,
        trained_for,
        trainer.psnr(splats, sample),
        test_psnr,
        notes,
    )


def _save(trainer: Trainer, views: Views, output: Path) -> tuple[Gaussians, list[str]]:
    """Returns the splats in the world, and a sentence for each thing that the file leaves out."""
    result, suffix = trainer.best(), output.suffix.lower()
    splats = result.in_world() if isinstance(result, Shell) else result
    notes = []
    if dome := _dome(trainer, splats, views, suffix):
        splats = concatenate([splats, dome])
    elif trainer.backdrop is not None:
        notes.append("The pictures' plain backdrop is left out. PSNR is over its colour.")
    if isinstance(result, Shell):
        if suffix == ".glb":
            save_model(Model(result, world_from_source=views.world_from_source), output)
            return splats, notes
        notes.append("Only a .glb keeps the proxy; this file holds plain splats.")
    capture = Capture(splats, views.world_from_source)
    save_capture(capture, output)
    return splats, losses_in(capture, output) + notes


def _dome(trainer: Trainer, splats: Gaussians, views: Views, suffix: str) -> Gaussians | None:
    """One that an SPZ cannot hold would stop a conversion, which only a backdrop is worth."""
    if not trainer.has_dome:
        return None
    dome = dome_behind(splats, views.train, trainer.backdrop)
    fits_spz = np.linalg.norm(dome.axes, axis=1).max() < spz.SCALES[-1]
    return dome if fits_spz or (trainer.backdrop is not None and suffix != ".spz") else None


@contextmanager
def _ctrl_c_deferred() -> Iterator[threading.Event]:
    """Ctrl-C only sets the event, so that no step and no file is left half done."""
    pressed = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return
    signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
