"""Fits the layout head to examples."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from inkwalk.arrays import Array
from inkwalk.vision.classes import CLASSES
from inkwalk.vision.layout_head import FEATURES, KINDS, HeadOutput, LayoutHead

STEPS = 2500
BATCH = 2
LEARNING_RATE = 0.002
# Real drawings shift the features; dropping and offsetting whole channels prepares for that.
CHANNEL_DROPOUT = 0.2
CHANNEL_OFFSET = 0.2
CLASS_WEIGHTS = torch.tensor(
    [{"thing": 2, "person": 1.3, "animal": 1.5}.get(name, 1) for name in CLASSES]
)
TAGGED_PATCHES = 160  # Pairs are taken among this many patches of a picture.


def learn(examples: list[dict[str, Array]]) -> LayoutHead:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    head = LayoutHead()
    sample = np.concatenate([one["features"][::3, ::3].reshape(-1, FEATURES) for one in examples])
    head.spread, head.mean = torch.std_mean(torch.from_numpy(sample).float(), dim=0)
    optimiser = torch.optim.AdamW(head.parameters(), LEARNING_RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        for index in random.integers(len(examples), size=BATCH):
            truth = {name: torch.from_numpy(values) for name, values in examples[index].items()}
            _loss(head(_disturb(truth["features"].float(), head)), truth).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 2)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return head


def _disturb(features: Tensor, head: LayoutHead) -> Tensor:
    kept = functional.dropout(torch.ones(FEATURES), CHANNEL_DROPOUT)
    offset = torch.randn(FEATURES) * CHANNEL_OFFSET * head.spread
    return (features - head.mean) * kept + (head.mean + offset)


def _loss(output: HeadOutput, truth: dict[str, Tensor]) -> Tensor:
    classes = -(truth["classes"] * CLASS_WEIGHTS * output.class_logits.log_softmax(2)).sum(2).mean()
    solid = truth["classes"][..., CLASSES.index("balloon")] < 0.5
    error = (output.nearness - truth["nearness"])[solid]
    nearness = 0.5 * error.abs().mean() + (error - error.mean()).abs().mean()
    horizon = (output.below_horizon - truth["below_horizon"]).abs().mean()
    horizon_weight = 0.3 if KINDS[truth["kind"]] == "close_up" else 2
    kind = functional.cross_entropy(output.kind_logits, truth["kind"])
    return classes + nearness + horizon_weight * horizon + 0.2 * kind + _object_loss(output, truth)


def _object_loss(output: HeadOutput, truth: dict[str, Tensor]) -> Tensor:
    owners = truth["owners"].long()
    on_object = owners > 0
    sizes = torch.bincount(owners.flatten())[owners].clamp(min=10)
    weights = on_object * (40 / sizes).sqrt()  # So that large objects do not drown small ones.
    reach = ((output.reach - truth["reach"]).abs().mean(2) * weights).sum() / (weights.sum() + 5)
    on_figure = weights * (truth["showing"][..., 0] >= 0)
    showing = functional.binary_cross_entropy_with_logits(
        output.showing_logits, truth["showing"].clamp(min=0), reduction="none"
    )
    showing = (showing.mean(2) * on_figure).sum() / (on_figure.sum() + 5)
    return (
        0.7 * reach
        + 1.0 * showing
        + 0.8 * _tag_loss(output.tags[on_object], owners[on_object], weights[on_object])
    )


def _tag_loss(tags: Tensor, owners: Tensor, weights: Tensor) -> Tensor:
    """Two patches share an object with probability exp(-squared distance between their tags)."""
    chosen = torch.randperm(len(tags))[:TAGGED_PATCHES]
    tags, owners, weights = tags[chosen], owners[chosen], weights[chosen]
    distances = (tags[:, None] - tags).square().sum(2)
    apart = -torch.log1p(-0.99 * torch.exp(-distances))
    same, pairs = owners[:, None] == owners, weights[:, None] * weights
    pull = (distances * pairs * same).sum() / ((pairs * same).sum() + 20)
    push = (apart * pairs * ~same).sum() / ((pairs * ~same).sum() + 20)
    return (pull + push) / 2
