"""Each model, run from its checkpoint, against its twin in `transformers`."""

import re

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer
from transformers.audio_utils import mel_filter_bank

from inkwalk.vision import detr, dino, sam, sentences, siglip, whisper
from inkwalk.vision.models import model_folder
from inkwalk.vision.network import checkpoint, model_input
from training.layout.examples import drawing

ROUNDING = 0.03  # Of bfloat16, through a whole network. A wrong layer costs ten times this.

# DETR's checkpoint names its backbone as timm does; these turn that into transformers' own ResNet.
RENAMES = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    *((rf"layer{n + 1}\.(\d+)\.", rf"encoder.stages.{n}.layers.\1.") for n in range(4)),
    *((rf"(\d)\.conv{n + 1}\.", rf"\1.layer.{n}.convolution.") for n in range(3)),
    *((rf"(\d)\.bn{n + 1}\.", rf"\1.layer.{n}.normalization.") for n in range(3)),
    (r"downsample\.0\.", "shortcut.convolution."),
    (r"downsample\.1\.", "shortcut.normalization."),
)


@pytest.fixture(scope="module")
def image():
    return drawing(5000).image


@pytest.fixture(autouse=True)
def without_gradients():
    with torch.no_grad():
        yield


def error(ours, theirs):
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    assert ours.shape == theirs.shape
    return np.abs(ours - theirs).mean() / np.abs(theirs).mean()


def batch_of(image, width, height):
    return model_input(image, width, height).movedim(2, 0)[None]


def test_dino(image):
    twin = transformers.Dinov2Model.from_pretrained(model_folder(dino.MODEL))
    ours = dino.patch_features(image[:150], 10, layers=(9, 12))
    rows, columns = ours.shape[:2]
    states = twin(batch_of(image[:150], 14 * columns, 14 * rows), output_hidden_states=True)
    theirs = torch.cat([twin.layernorm(states.hidden_states[n][0, 1:]) for n in (9, 12)], dim=1)
    assert rows < columns
    assert error(ours, theirs.unflatten(0, (rows, columns))) < ROUNDING


def test_sam(image):
    side, folder = 320, model_folder(sam.MODEL)  # Its windows do not divide this side.
    config = transformers.Sam2Config.from_pretrained(folder)
    config.vision_config.backbone_feature_sizes = [[side // stride] * 2 for stride in (4, 8, 16)]
    config.prompt_encoder_config.image_size = side
    twin = transformers.Sam2Model.from_pretrained(folder, config=config)
    shares = np.array([(0.2, 0.1), (0.7, 0.9), (0.5, 0.5), (0.3, 0.8)])
    points = torch.tensor(side * (shares + 0.5 / sam.TRAINED_SIDE) - 0.5).float()
    theirs = twin(
        batch_of(image, side, side),
        input_points=points[None, None],
        input_labels=torch.tensor([[[sam.TOP_LEFT, sam.BOTTOM_RIGHT, sam.INSIDE, sam.OUTSIDE]]]),
    )
    low, high, on, off = (shares * image.shape[1::-1]).tolist()
    prompts = [sam.Prompt((*low, *high), [off], [on]), sam.Prompt((*low, *high), [on], [off])]
    _, ours = sam.segment(sam.embed(image, side), prompts)
    assert error(ours.coarse_logits[1:], theirs.pred_masks[0, 0]) < ROUNDING
    assert error(ours.quality[1:], theirs.iou_scores[0, 0]) < ROUNDING


def test_siglip(image):
    twin = transformers.SiglipVisionModel.from_pretrained(model_folder(siglip.MODEL))
    square = image[: siglip.SIDE, : siglip.SIDE]
    tokens = twin(torch.from_numpy(square).movedim(2, 0)[None] / 127.5 - 1).last_hidden_state
    upper_half = np.indices(square.shape[:2])[0] < siglip.SIDE / 2
    theirs = torch.nn.functional.normalize(twin.head(tokens[:, : siglip.PATCHES**2 // 2]))[0]
    assert error(siglip.gist_of(square).meaning_of(upper_half), theirs) < ROUNDING


def test_detr(image, monkeypatch):
    def renamed(name):
        for pattern, replacement in RENAMES:
            name = re.sub(pattern, replacement, name)
        return name

    settings, _ = transformers.DetrConfig.get_config_dict(model_folder(detr.MODEL))
    resnet = transformers.ResNetConfig(out_features=["stage4"])
    twin = transformers.DetrForObjectDetection.from_pretrained(
        None,
        config=transformers.DetrConfig(backbone_config=resnet, id2label=settings["id2label"]),
        state_dict={renamed(name): values for name, values in checkpoint(detr.MODEL).items()},
    )
    monkeypatch.setattr(detr, "CELLS", 8)
    monkeypatch.setattr(detr, "LEAST_SCORE", 0)
    image = image[: len(image) * 3 // 4]
    rows, columns = dino.patch_grid(*image.shape[:2], detr.CELLS)
    theirs = twin(batch_of(image, 32 * columns, 32 * rows))
    scores, labels = theirs.logits[0].softmax(1)[:, :-1].max(1)
    centres, sizes = theirs.pred_boxes[0].chunk(2, dim=1)
    ours = detr._detect(image)
    boxes = np.array([one.box_xyxy for one in ours]) / np.tile(image.shape[1::-1], 2)
    misses = np.abs(
        boxes - torch.cat([centres - sizes / 2, centres + sizes / 2], 1).numpy()[:, None]
    )
    assert misses.max(axis=2).min(axis=1).mean() < 0.01
    twin_of_best = ours[misses[scores.argmax()].max(axis=1).argmin()]
    assert twin_of_best.noun == twin.config.id2label[int(labels[scores.argmax()])]
    assert twin_of_best.score == pytest.approx(float(scores.max()), abs=0.1)


def test_sentences():
    folder = model_folder(sentences.MODEL, sentences.TOKENIZER)
    tokenizer = Tokenizer.from_file(str(folder / sentences.TOKENIZER))
    tokenizer.enable_truncation(sentences.MOST_TOKENS)
    twin = transformers.BertModel.from_pretrained(folder)
    said = [
        "Fetch the ball, Biscuit!",
        "",
        "狼と子羊が友達になる",
        "ﬁne … a𓀀𓀁b 🐶",
        "a long way " * 40,
    ]
    for ours, text in zip(sentences.embed(said), said, strict=True):
        ids = tokenizer.encode(text).ids
        theirs = twin(torch.tensor([ids])).last_hidden_state.mean(1)
        assert sentences.pieces(text)[: sentences.MOST_TOKENS - 2] == ids[1:-1]
        assert error(ours, torch.nn.functional.normalize(theirs)[0]) < ROUNDING


def test_whispers_filters():
    theirs = mel_filter_bank(201, 80, 0, 8000, 16_000, "slaney", "slaney").T
    assert error(whisper._mel_filters(), theirs) < 1e-4
