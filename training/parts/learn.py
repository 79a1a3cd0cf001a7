"""Fits the parts head to lessons."""

import numpy as np
import torch
from torch.nn import functional

from inkwalk.vision.parts import PartsHead, Patches
from training.parts.lessons import ARTISTS, BODIES, Lesson, target_names

EPOCHS = 14
BATCH = 4
# Real drawings lie off the renders' features, so the head must not lean on their fine detail.
STYLE_NOISE = 0.8
CHANNEL_DROPOUT = 0.2
LANDMARK_WEIGHT = 3.0


def output_names() -> list[str]:
    return [f"kind/{kind}" for kind in ARTISTS] + [
        f"{kind}/{group}/{name}"
        for kind in dict.fromkeys(BODIES.values())
        for group, names in target_names(kind).items()
        for name in names
    ]


def restyled(features: torch.Tensor) -> torch.Tensor:
    """One picture's features, with channels dropped and shifted as an unfamiliar style might."""
    kept = functional.dropout(torch.ones(features.shape[1]), CHANNEL_DROPOUT)
    return torch.addcmul(torch.randn(features.shape[1]) * STYLE_NOISE, features.float(), kept)


def joined(lessons: list[Lesson]) -> Lesson:
    patches = [lesson.patches for lesson in lessons]
    starts = np.cumsum([0, *(len(each.features) for each in patches[:-1])])
    return Lesson(
        Patches(
            torch.cat([restyled(each.features) for each in patches]),
            torch.cat([each.outline for each in patches]),
            torch.cat(
                [each.neighbours + start for each, start in zip(patches, starts, strict=True)], 1
            ),
        ),
        {
            group: torch.cat([lesson.targets[group] for lesson in lessons]).float()
            for group in lessons[0].targets
        },
    )


def batches(lessons: dict[str, list[Lesson]], rng: np.random.Generator) -> list[tuple]:
    """Shuffled groups of lessons, each of one kind."""
    groups = [
        (kind, [group[index] for index in chosen])
        for kind, group in lessons.items()
        for chosen in np.array_split(rng.permutation(len(group)), len(group) // BATCH)
    ]
    return [groups[index] for index in rng.permutation(len(groups))]


def losses(head: PartsHead, kind: str, lesson: Lesson) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        answers = head(lesson.patches)
    batch, coverage, body = lesson.targets, lesson.targets["coverage"], BODIES[kind]

    def output(prefix: str) -> torch.Tensor:
        indices = head.named(prefix).values()
        return answers[:, min(indices) : max(indices) + 1]

    def mean(values: torch.Tensor) -> torch.Tensor:
        return (values * coverage).sum() / coverage.sum()

    def choice(group: str) -> torch.Tensor:
        if group not in batch:
            return torch.zeros(())
        return mean(-output(f"{body}/{group}").log_softmax(1) * batch[group])

    heat = functional.binary_cross_entropy_with_logits(
        output(f"{body}/landmark"), batch["landmark"], reduction="none"
    )
    return torch.stack(
        [
            choice("part"),
            mean(heat) * LANDMARK_WEIGHT,
            choice("posture") * 0.2,
            choice("species") * 0.15,
            mean((output(f"{body}/facing") - batch["facing"]) ** 2) * 0.3,
            mean(-output("kind").log_softmax(1)[:, [head.named("kind")[kind]]]) * 0.2,
        ]
    )


def learn(lessons: dict[str, list[Lesson]]) -> PartsHead:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    head = PartsHead(output_names())
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    steps = EPOCHS * len(batches(lessons, rng))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        history = []
        for kind, group in batches(lessons, rng):
            terms = losses(head, kind, joined(group))
            optimiser.zero_grad()
            terms.sum().backward()
            optimiser.step()
            schedule.step()
            history.append(terms.detach().numpy())
        print(f"epoch {epoch + 1}/{EPOCHS}", np.mean(history, axis=0).round(3), flush=True)
    return head
