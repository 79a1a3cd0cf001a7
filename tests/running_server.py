"""Starts the app as a person does, in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


def play_command(*arguments):
    return [sys.executable, "-m", "inkwalk", "play", "--no-open", *map(str, arguments)]


@contextmanager
def running_server(shelf, *arguments):
    """Yields the address that the server prints."""
    with subprocess.Popen(
        play_command("--port", 0, *arguments),
        env=os.environ | {"INKWALK_SHELF": str(shelf)},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
