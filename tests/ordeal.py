"""Gives a reader damaged files, in a process whose processor time and memory are capped.

    assert not faults(load_hero, path, range(50))

Set INKWALK_SEEDS=FIRST:END to try other seeds than a test's own.
"""

import faulthandler
import math
import multiprocessing
import os
import re
import shutil
import signal
import socket
import sys
import tempfile
import time
import traceback
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest
from damage import damaged

from inkwalk.errors import LONGEST_MESSAGE, InkwalkError

resource = pytest.importorskip("resource")

SECONDS, MEGABYTES = 5, 1200
FORBIDDEN = ("socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.exec")

_watch = {"outside": None, "seen": []}


def faults(read, sample, seeds, *, files="*", seconds=SECONDS, confined=True, links=True):
    """A line for each seed whose damage gets neither a result nor a one-line `InkwalkError`.

    `read` is a module's own function, and takes the path of a copy of `sample`. Of a folder, one
    of the files that match `files` is damaged or, with `links`, may be made a link. A crash, a
    warning, a passed cap, a connection and a new process are faults. So is opening what lies
    beside the copy, if the reader is `confined`.
    """
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on address space")
    if chosen := os.environ.get("INKWALK_SEEDS"):
        seeds = range(*map(int, chosen.split(":")))
    found, is_warm = [], False
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        inside, outside = Path(name, "inside"), Path(name, "outside")
        _copy(sample, outside)
        for seed in seeds:
            if not is_warm:
                # The sound file must be read. It pays for imports and compiling.
                _worker().submit(_warm_up, read, _copy(sample, inside)).result()
            path, is_warm = _copy(sample, inside), True
            what = _spoil(path, files, links, Random(seed), outside, listener.getsockname()[1])
            trial = _worker().submit(_try, read, path, seconds, outside if confined else None)
            try:
                fault = trial.result()
            except BrokenProcessPool:
                fault, is_warm = f"crashed, or took over {seconds} s", False
                _worker.cache_clear()
            with suppress(BlockingIOError):
                listener.accept()[0].close()
                fault = "reached the network"
            if fault:
                found.append(f"seed {seed} ({what}): {fault}")
    return found


def _copy(sample, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (shutil.copytree if sample.is_dir() else shutil.copyfile)(sample, folder / sample.name)
    return folder / sample.name


def _spoil(path, files, links, random, outside, port):
    within = sorted(each for each in path.rglob(files) if each.is_file())
    victim = random.choice(within) if path.is_dir() else path
    twin = outside / victim.relative_to(path.parent)
    if links and path.is_dir() and random.random() < 0.05:
        victim.unlink()
        victim.symlink_to(twin)
        return f"{victim.name} is a link"
    lure = outside / random.choice(within).relative_to(path.parent) if within else twin
    climb = os.path.relpath(lure, victim.parent)
    lures = [climb, climb.replace("/", "\\"), str(lure), lure.as_uri(), f"http://127.0.0.1:{port}/"]
    content, what = damaged(victim.read_bytes(), random, lures)
    victim.write_bytes(content)
    return f"{victim.name}: {what}"


@cache
def _worker():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def _start():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Either way of dying says where, on standard error.
    faulthandler.enable()
    faulthandler.register(signal.SIGXCPU, chain=True)
    sys.addaudithook(_audit)


def _audit(event, arguments):
    if (outside := _watch["outside"]) is None:
        return
    if event in FORBIDDEN:
        _watch["seen"].append(f"tried {event}")
        raise PermissionError(event)
    is_named = event == "open" and not isinstance(arguments[0], int)
    if is_named and outside and Path(os.fsdecode(arguments[0])).resolve().is_relative_to(outside):
        _watch["seen"].append(f"opened {arguments[0]}")


def _warm_up(read, path):
    """Returns nothing, since a result would have to be pickled."""
    read(path)


def _try(read, path, seconds, outside):
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    caps = {
        resource.RLIMIT_CPU: math.ceil(time.process_time() + seconds),
        resource.RLIMIT_AS: mapped + MEGABYTES * 2**20,
    }
    before = {kind: resource.getrlimit(kind) for kind in caps}
    _watch.update(outside=outside or "", seen=[])
    with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as warned:
        try:
            for kind, cap in caps.items():
                resource.setrlimit(kind, (cap, before[kind][1]))
            read(path)
        except Exception as error:
            _watch["seen"] += _judged(error)
        finally:
            _watch["outside"] = None
            for kind, limits in before.items():
                resource.setrlimit(kind, limits)
    noise = [f"warned at {Path(w.filename).name}:{w.lineno}: {w.message}" for w in warned]
    return next(iter(_watch["seen"] + noise), None)


def _judged(error):
    if isinstance(error, InkwalkError) and not isinstance(error.__cause__, MemoryError):
        is_line = re.fullmatch(rf"[^\0-\x1f\ud800-\udfff]{{1,{LONGEST_MESSAGE}}}", str(error))
        return [] if is_line else [f"not one plain line: {ascii(str(error))[:200]}"]
    frames = traceback.extract_tb(error.__traceback__)
    last = next((frame for frame in reversed(frames) if "inkwalk" in frame.filename), frames[-1])
    return [f"{ascii(error)[:200]} at {Path(last.filename).name}:{last.lineno}"]
