import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from huggingface_hub import constants

from inkwalk.comic.masks import box_overlap, outline_of, overlap, solid
from inkwalk.errors import InkwalkError
from inkwalk.vision import dino, sam
from inkwalk.vision.layout import read_layout, stretch
from inkwalk.vision.memory import PictureCache
from inkwalk.vision.models import model_folder
from inkwalk.vision.threads import side_by_side
from training.layout.examples import drawing


def test_a_missing_model_without_a_network_is_one_clear_error(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InkwalkError, match=r"dinov2-small.*Connect to the internet"):
        model_folder(dino.MODEL)
    assert capsys.readouterr().err == ""


def test_the_cache_goes_by_content_and_forgets_the_least_recent():
    cache, computed = PictureCache(capacity=2), []
    for grey in (1, 2, 1, 3, 1, 2):
        cache.get(np.full((4, 4, 3), grey, np.uint8), None, lambda grey=grey: computed.append(grey))
    assert computed == [1, 2, 3, 2]


def test_threads_that_want_one_result_share_the_work():
    cache, computed = PictureCache(capacity=2), []

    def slowly():
        time.sleep(0.05)
        computed.append(object())
        return computed[-1]

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cache.get(np.zeros(3), None, slowly), range(4)))
    assert results == 4 * computed


def test_work_side_by_side_keeps_its_order_and_gives_the_cores_back():
    cores = torch.get_num_threads()
    assert side_by_side(lambda number: 12 // number, [1, 2, 3, 4, 6]) == [12, 6, 4, 3, 2]
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda number: 12 // number, [1, 0, 3])
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == cores


def test_warming_downloads_nothing_and_needs_no_transformers(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # An attempt would raise.
    script = "import sys; from inkwalk.pipeline.warming import warm; warm(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "torch" in modules
    assert "transformers" not in modules


def test_patch_features_keep_the_aspect():
    features = dino.patch_features(np.zeros((100, 400, 3), np.uint8), 8, layers=(3, 9, 12))
    assert features.shape == (4, 16, 3 * 384)


def test_sam_answers_mixed_prompts_in_order():
    image = np.full((200, 400, 3), 235, np.uint8)
    rows, columns = np.indices(image.shape[:2])
    disc, square = (
        np.hypot(rows - 100, columns - 90) < 50,
        np.maximum(abs(rows - 90), abs(columns - 300)) < 45,
    )
    image[disc], image[square] = (200, 30, 30), (30, 30, 200)
    prompts = [
        sam.Prompt((35, 45, 145, 155)),
        sam.Prompt(inside=[(300, 90)]),
        sam.Prompt((250, 40, 350, 140)),
    ]
    proposals = sam.segment(sam.embed(image, 320), prompts)
    for proposal, truth in zip(proposals, (disc, square, square), strict=True):
        assert overlap(proposal.logits() > 0, truth) > 0.9


def test_a_doubted_white_face_is_filled_but_a_sure_gap_is_not():
    image, logits = np.full((100, 200, 3), 255, np.uint8), np.full((100, 200), -10, np.float32)
    image[10:90, 10:190], logits[10:90, 10:190] = 0, 8
    image[30:70, 30:70], logits[30:70, 30:70] = 255, -2
    image[30:70, 130:170], logits[30:70, 130:170] = 255, -9
    mask = solid(logits, image)
    assert mask[30:70, 30:70].all()
    assert not mask[35:65, 135:165].any()


def test_an_outline_spans_the_pieces_of_a_parted_figure():
    mask = np.zeros((100, 60), bool)
    mask[10:40, 20:40] = mask[60:90, 20:40] = True
    outline = outline_of(mask)
    assert box_overlap([*outline.min(axis=0), *outline.max(axis=0)], (20, 10, 40, 90)) > 0.9


def test_the_shipped_head_reads_scenes_it_was_not_trained_on():
    agreements = []
    for seed in range(5000, 5003):
        truth = drawing(seed)
        classes = stretch(read_layout(truth.image, (22,)).classes, truth.label.shape)
        agreements.append((classes.argmax(axis=2) == truth.label).mean())
    assert np.mean(agreements) > 0.7
