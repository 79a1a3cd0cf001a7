"""Nothing is lost to `kill -9`, a full disk or a second Inkwalk."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

if sys.platform != "linux":
    pytest.skip("only on Linux is it safe to fork a warm process", allow_module_level=True)

import mishaps

# A pool of threads does not survive a fork.
UNTHREADED = {
    "NUMBA_THREADING_LAYER": "workqueue",
    "NUMBA_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


@pytest.fixture(scope="module")
def warm():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in UNTHREADED.items():
                patch.setenv(name, value)
            process.submit(int).result()
        yield lambda *call: process.submit(*call).result(timeout=600)


@pytest.mark.parametrize("seed", range(30))
def test_after_a_kill_every_earlier_book_is_whole_and_the_job_resumes(warm, tmp_path, seed):
    warm(mishaps.killed, seed, tmp_path)


@pytest.mark.parametrize("work", mishaps.WORK)
def test_a_full_disk_is_one_line_and_harms_nothing(warm, tmp_path, work):
    warm(mishaps.without_room, work, tmp_path)


def test_processes_on_one_shelf_keep_each_others_work(warm, tmp_path):
    warm(mishaps.all_at_once, tmp_path)
