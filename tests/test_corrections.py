"""A reader's corrections: first on a reading alone, then through the server and the models."""

import shutil

import pytest
from api_client import client_of, settled
from sample_page import CHILD_BOXES

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.corrections import correct
from inkwalk.schema import Appearance, Balloon, Character, Hints, PageReading, Panel
from inkwalk.schema import corrections as kinds
from inkwalk.schema.api import PageProof

GRID = [(10, 10, 180, 180), (210, 10, 180, 180), (10, 210, 180, 180), (210, 210, 180, 180)]


def corners(box):
    x, y, width, height = box
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def drawn(panel, box):
    return {"panel": panel, "box": box, "outline": corners(box)}


@pytest.fixture
def proof():
    """The hero speaks in the second panel, which is the way in. A stranger is in the first."""
    reading = PageReading(
        size=(400, 500),
        direction="ltr",
        panels=[Panel(box=box, polygon=corners(box)) for box in GRID],
        characters=[
            Character(body="biped", appearances=[Appearance(**drawn(0, (30, 60, 40, 90)))]),
            Character(body="biped", appearances=[Appearance(**drawn(1, (330, 60, 40, 90)))]),
        ],
        balloons=[Balloon(**drawn(1, (220, 20, 50, 30)), speaker=1)],
        hero=1,
    )
    return PageProof(reading=reading, panel=1)


def boxes(proof):
    return [panel.box for panel in proof.reading.panels]


def heros_panel(proof):
    return proof.reading.characters[proof.reading.hero].appearances[0].panel


@pytest.mark.parametrize(
    ("correction", "order"),
    [
        (kinds.SetDirection(direction="rtl"), [1, 0, 3, 2]),
        (kinds.SetDirection(direction="ltr", by_columns=True), [0, 2, 1, 3]),
        (kinds.MovePanel(panel=1, to=3), [0, 2, 3, 1]),
        (kinds.RemovePanel(panel=0), [1, 2, 3]),
    ],
)
def test_everything_follows_its_panel_and_nothing_is_looked_at_again(proof, correction, order):
    after = correct(proof, correction)
    assert boxes(after) == [GRID[index] for index in order]
    [balloon] = after.reading.balloons
    assert after.panel == heros_panel(after) == balloon.panel == order.index(1)
    assert balloon.speaker == after.reading.hero
    assert after.unseen == []
    assert boxes(proof) == GRID


def test_a_split_follows_the_direction_and_a_merge_undoes_it(proof):
    proof = correct(proof, kinds.SetDirection(direction="rtl"))
    split = correct(proof, kinds.SplitPanel(line=((300, 60), (300, 100))))
    assert boxes(split)[:2] == [(300, 10, 90, 180), (210, 10, 90, 180)]
    assert (heros_panel(split), split.reading.balloons[0].panel, split.unseen) == (0, 1, [0, 1])
    merged = correct(split, kinds.MergePanels(panels=(1, 0)))
    assert boxes(merged) == boxes(proof)
    assert merged.unseen == [0]


def test_a_merge_takes_in_the_gutter_and_no_other_panel(proof):
    wide = correct(proof, kinds.MergePanels(panels=(0, 1)))
    assert sorted(wide.reading.panels[0].polygon) == sorted(corners((10, 10, 380, 180)))
    bent = correct(wide, kinds.MergePanels(panels=(0, 1)))
    assert len(bent.reading.panels[0].polygon) == 6
    assert boxes(bent)[1] == GRID[3]


def test_an_added_panel_takes_its_place_in_the_order(proof):
    after = correct(correct(proof, kinds.RemovePanel(panel=2)), kinds.AddPanel(box=GRID[2]))
    assert (boxes(after), after.unseen) == (GRID, [2])


@pytest.mark.parametrize(("height", "unseen"), [(184, []), (260, [3])])
def test_only_a_real_change_of_outline_is_looked_at_again(proof, height, unseen):
    box = (210, 210, 180, height)
    after = correct(proof, kinds.ReshapePanel(panel=3, polygon=corners(box)))
    assert (boxes(after)[3], after.unseen) == (box, unseen)


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (kinds.RemovePanel(panel=4), "no panel 5"),
        (kinds.MergePanels(panels=(0, 3)), "not side by side"),
        (kinds.MergePanels(panels=(1, 1)), "same panel"),
        (kinds.SplitPanel(line=((50, 50), (50, 50))), "does not cut"),
        (kinds.SplitPanel(line=((12, 50), (12, 90))), "does not cut"),
        (kinds.AddPanel(box=(900, 900, 50, 50)), "too small"),
        (kinds.ReshapePanel(panel=0, polygon=[(0, 0), (190, 190), (190, 0), (0, 190)]), "cross"),
        (kinds.SetHints(panel=0, hints=Hints(things=[(300, 300, 20, 20)])), "outside the panel"),
        (kinds.SetHints(panel=0, hints=Hints(ground_y=400)), "inside the panel"),
        (kinds.ClickFigure(kind="figure_out", at=(100, 300)), "No character"),
    ],
)
def test_a_slip_of_the_hand_says_what_is_wrong(proof, correction, cause):
    with pytest.raises(InkwalkError, match=cause):
        correct(proof, correction)


@pytest.fixture
def client(sample_book, tmp_path):
    shutil.copytree(sample_book, tmp_path / "pip")
    return client_of(tmp_path)


def send(client, path, body=None):
    response = client.post(f"/api/books/pip/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def made(client):
    volume = settled(client, "pip")
    assert volume["job"]["error"] is volume["proof"] is None
    return volume["book"]["adventure"], volume["book"]["pages"][0]["reading"]


def test_corrections_in_a_row_are_all_kept_remake_nothing_needlessly_and_are_undone(client):
    book = client.get("/api/books/pip").json()["book"]
    first, read = book["adventure"], book["pages"][0]["reading"]
    order = [panel["box"] for panel in read["panels"]]
    send(client, "corrections", {"kind": "move", "panel": 0, "to": 1})
    send(client, "corrections", {"kind": "remove", "panel": len(order) - 1})
    adventure, reading = made(client)
    assert [panel["box"] for panel in reading["panels"]] == [order[1], order[0], *order[2:-1]]
    assert adventure["panel"] == 1
    assert adventure["world"]["splats"] == first["world"]["splats"]

    assert [send(client, "undo")["can_undo"] for _ in range(2)] == [True, False]
    adventure, reading = made(client)
    assert (adventure["panel"], reading["panels"]) == (0, read["panels"])
    assert "nothing to undo" in client.post("/api/books/pip/undo").text


def test_a_figure_is_clicked_out_and_in_again_and_a_horizon_moves_the_camera(client):
    x, y, width, height = CHILD_BOXES[0]
    at = (x + width / 2, y + height / 2)

    def figures(reading):
        return sum(a["panel"] == 0 for one in reading["characters"] for a in one["appearances"])

    read = client.get("/api/books/pip").json()["book"]["pages"][0]["reading"]
    out = send(client, "corrections", {"kind": "figure_out", "at": at})["proof"]["reading"]
    assert figures(out) == figures(read) - 1
    send(client, "corrections", {"kind": "figure_in", "at": at})
    _, top, _, tall = read["panels"][0]["box"]
    hints = {"horizon_y": top + 0.25 * tall}
    send(client, "corrections", {"kind": "hints", "panel": 0, "hints": hints})
    adventure, reading = made(client)
    assert figures(reading) == figures(read)
    assert adventure["world"]["place"]["camera"]["principal"][1] == pytest.approx(tall / 4, abs=2)
