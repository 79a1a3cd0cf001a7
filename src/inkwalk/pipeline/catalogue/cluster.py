"""Shares pages out over a Ray cluster. Workers need Inkwalk, but none of this machine's files."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from socket import create_connection
from typing import Any
from urllib.parse import urlsplit

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.catalogue.loose import LoosePage, MadePage, make_alone

CORES, BYTES = 2, 3e9
"""For each page. More cores hasten one page little, and are better spent on another."""
RETRIES = 3
CONNECT_SECONDS = 5


@contextmanager
def joined(address: str) -> Iterator[None]:
    if find_spec("ray") is None:
        raise InkwalkError("--ray needs Ray; install Inkwalk with its `ray` extra.")
    import ray

    if ray.is_initialized():
        yield
        return
    try:
        if address != "auto":  # Ray itself would try a wrong address for minutes.
            where = urlsplit(address if "//" in address else f"//{address}")
            if not (where.hostname and where.port):
                raise InkwalkError(f"--ray takes HOST:PORT or auto, not {address!r}.")
            create_connection((where.hostname, where.port), CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InkwalkError(
            f"Cannot join a Ray cluster at {address} ({cause}). Check it with `ray status`."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def make_on_cluster(pages: Iterable[LoosePage]) -> Iterator[tuple[LoosePage, MadePage | str]]:
    """As they are finished. A worker's process, and so its models, serves page after page."""
    import ray

    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    # No more than one of them has, or Ray would wait for ever for a node that fits.
    cores, memory = max((min(CORES, int(node.get("CPU", 0))), node["memory"]) for node in nodes)
    if not cores:
        raise InkwalkError("That Ray cluster has no node with a CPU; start one, and try again.")
    task = ray.remote(make_alone).options(
        num_cpus=cores,
        memory=int(min(BYTES, memory)),
        max_retries=RETRIES,
        runtime_env={"env_vars": {"NUMBA_NUM_THREADS": str(cores)}},
    )
    running: dict[Any, LoosePage] = {}

    def finished() -> tuple[LoosePage, MadePage | str]:
        [done], _ = ray.wait(list(running))
        page = running.pop(done)
        try:
            return page, ray.get(done)
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            return page, f"The cluster could not make it ({cause}). Run the command again."

    for page in pages:
        running[task.remote(page)] = page
        # A page waits for each worker, so that none idles and the comic is never all in memory.
        while len(running) >= 2 * max(1, ray.cluster_resources().get("CPU", 0) // cores):
            yield finished()
    while running:
        yield finished()
