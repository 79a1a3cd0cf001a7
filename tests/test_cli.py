import json
import os
import subprocess
import sys

import numpy as np
import pytest
from random_splats import random_splats
from sample_page import PANEL_BOXES

import inkwalk
from inkwalk.splats import load_splats, save_splats


def run(*arguments, cwd=None, **environment):
    command = [sys.executable, "-m", "inkwalk", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment
    )


@pytest.mark.parametrize(("direction", "order"), [("ltr", [0, 1, 2, 3]), ("rtl", [1, 0, 3, 2])])
def test_read_prints_only_json(sample_file, direction, order):
    done = run("read", sample_file, "--panels-only", "--json", "--direction", direction)
    (page,) = json.loads(done.stdout)["pages"]
    assert (page["size"], page["direction"], page["hero"]) == ([1100, 900], direction, None)
    np.testing.assert_allclose(
        [panel["box"] for panel in page["panels"]], np.array(PANEL_BOXES)[order], atol=8
    )


def test_convert_turns_a_book_s_prop_into_a_ply(sample_book, tmp_path):
    props = inkwalk.load_book(sample_book).adventure.graph.props
    prop = sample_book / next(iter(props.values())).file
    assert run("convert", prop, tmp_path / "lost.ply").returncode == 0
    np.testing.assert_allclose(
        load_splats(tmp_path / "lost.ply").means, load_splats(prop).means, atol=1e-6
    )


def test_splats_are_converted_and_drawn_without_torch(tmp_path):
    splats = random_splats(0, coefficients=3)
    save_splats(splats, tmp_path / "a.spz")
    done = run("convert", "a.spz", "b.splat", "--axes", "-y", cwd=tmp_path)
    assert (done.stdout, "no harmonics" in done.stderr) == ("b.splat\n", True)
    turned = load_splats(tmp_path / "b.splat")
    np.testing.assert_allclose(turned.means, splats.means * [1, -1, -1], atol=1e-3)
    done = run("render", "b.splat", "-o", "out", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "numpy" in imported, "torch" in imported) == (0, True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("read [bold]missing.png", "[bold]missing.png"),
        ("read page.png --direction up", "--direction"),
        ("make page.png", "--output"),
        ("make page.png -o book --panel 9", "from 1 to 4"),
        ("make page.png -o book --hero-at 12", "X,Y"),
        ("make page.png -o book --hero-at 5000,5", "off the page"),
        ("make page.png -o book --page 2", "only one"),
        ("make page.png -o book --ending-at 2", "no page 2"),
        ("make page.png -o book --name Biscuit", "WHO=NAME"),
        ("make page.png -o book --story missing.toml", "missing.toml"),
        ("make page.png -o book --plot heist", "heist"),
        ("make page.png -o book --world missing.spz", "missing.spz"),
        ("make page.png -o page.png/book", "page.png"),
        ("render . -o pictures", "not a book"),
        ("convert missing.ply out.spz", "missing.ply"),
        ("convert page.png page.png", "exists already"),
        ("convert page.png out.ply --axes up", "--axes"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(sample_file, tmp_path, arguments, cause):
    (tmp_path / "page.png").write_bytes(sample_file.read_bytes())
    done = run(*arguments.split(), cwd=tmp_path)
    *steps, message = done.stderr.splitlines()
    assert done.returncode in (1, 2)
    assert message.startswith("inkwalk: ")
    assert cause in message
    assert all(step.endswith(" s)") for step in steps)
    assert list(tmp_path.iterdir()) == [tmp_path / "page.png"]
