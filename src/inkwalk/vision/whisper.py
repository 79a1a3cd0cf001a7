"""Whisper, run over only as much of its thirty-second window as an utterance fills.

Cutting the window short makes the model repeat itself, since it never saw one end early. So the
silence after the words is kept, but thinned: each frame that remains stands for many, and
attention weighs it accordingly.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

import torch
from jaxtyping import Float
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import conv1d, gelu, pad

from inkwalk.arrays import Array
from inkwalk.vision.memory import once
from inkwalk.vision.models import CONFIG, model_folder
from inkwalk.vision.network import Network, attend, checkpoint, hastened

MODEL = "openai/whisper-base"
TOKENIZER = "tokenizer.json"
RATE, FFT, HOP, MELS, FRAMES = 16_000, 400, 160, 80, 1500
LAYERS, HEADS = 6, 8
QUIET_FRAMES, LEAST_FRAMES = 60, 190
"""Kept whole after the words, and in all, at fifty a second. With fewer, it goes deaf in noise."""
THINNING = 29
MOST_PROMPT_TOKENS = 64
TOKENS_PER_SECOND = 8
"""Twice what anyone says, so that only a loop is cut short."""
FAVOUR_BEGINNING, FAVOUR_GOING_ON = 1.5, 2.0
"""Added to log-probabilities. A word that was clearly said leads by far more."""
RIVALS, MOST_TRIES = 8, 8
"""Tokens that are weighed at each step, and transcripts that are begun in all."""
MOST_REGRET = 4.0
"""A transcript that is less likely than the best by more, as a logarithm, is no rival."""
START = ("<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")

Memory = tuple[Tensor, Tensor]
"""The keys and values of one attention layer."""


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float
    """The mean log-probability of its tokens."""
    no_speech: float
    """The model's own probability that nothing was said."""


@cache
def _tokenizer() -> Any:
    return Tokenizer.from_file(str(model_folder(MODEL, TOKENIZER) / TOKENIZER))


@once
def _network() -> Network:
    tensors = checkpoint(MODEL, TOKENIZER)
    # The output layer has the embeddings' weights, which as embeddings stay in the file.
    tensors["model.output.weight"] = tensors["model.decoder.embed_tokens.weight"]
    return Network(tensors | hastened(tensors, used="layers|output", fast="")) / "model"


@cache
def _never_said() -> list[int]:
    return list(json.loads((model_folder(MODEL) / CONFIG).read_text("utf-8"))["suppress_tokens"])


@cache
def _mel_filters() -> Float[Tensor, "mels bins"]:
    """Slaney's triangles of unit area: evenly spaced up to 1 kHz, which is 15 mels, then wider."""
    mels = torch.linspace(0, 15 + 27 * math.log(RATE / 2000, 6.4), MELS + 2)[:, None]
    hertz = 1000 * torch.where(mels < 15, mels / 15, 6.4 ** ((mels - 15) / 27))
    low, peak, high = hertz[:-2], hertz[1:-1], hertz[2:]
    bins = torch.fft.rfftfreq(FFT, 1 / RATE)
    triangles = torch.minimum((bins - low) / (peak - low), (high - bins) / (high - peak))
    return triangles.clamp(min=0) * 2 / (high - low)


@dataclass(order=True)
class _Fork:
    """A turning that was not taken."""

    regret: float
    """How much less likely it is than the best transcript, as a logarithm."""
    tokens: list[int]
    total: float
    past: list[Memory] = field(compare=False)


@torch.inference_mode()
def transcripts(
    sound: Float[Array, " samples"], prompt: str = "", phrases: tuple[str, ...] = ()
) -> Iterator[Transcript]:
    """The likeliest, then its close rivals, each worked out only if it is asked for.

    It is English, from up to 30 s at 16 kHz, heard as if it followed `prompt`. Where the model is
    in doubt, it leans to `phrases`.
    """
    model, tokenizer, followers = _network(), _tokenizer(), _followers(phrases)
    heard, weights = _encode(torch.from_numpy(sound).float())
    across = [
        _remember(one / "encoder_attn", heard) for one in model.layers("decoder.layers", LAYERS)
    ]
    end = tokenizer.token_to_id("<|endoftext|>")
    hints = tokenizer.encode(f"<|startofprev|> {prompt}", add_special_tokens=False).ids
    lead = [*(hints[:MOST_PROMPT_TOKENS] if prompt else []), *map(tokenizer.token_to_id, START)]
    past: list[Memory] = []
    at_start, first = model.linear(
        "output", _decode(lead, past, across, weights)[[-len(START), -1]]
    )
    no_speech = float(at_start.softmax(0)[tokenizer.token_to_id("<|notimestamps|>") - 1])
    first[end] = -math.inf  # Whether anything was said is `no_speech`'s to tell.
    longest = TOKENS_PER_SECOND * (1 + len(sound) // RATE)
    forks = [_Fork(0.0, [], 0.0, past)]
    floor = -math.inf
    for _ in range(MOST_TRIES):
        if not forks:
            return
        fork = heappop(forks)
        said, total, past = fork.tokens, fork.total, list(fork.past)
        while end not in said and len(said) < longest and total > floor:
            logits = (
                model.linear("output", _decode(said[-1:], past, across, weights))[0]
                if said
                else first
            )
            logits[_never_said()] = -math.inf
            scores = logits[: end + 1].log_softmax(0)
            leaning = scores.clone()
            favoured = followers.get(said[-1] if said else None, [])
            leaning[favoured] += FAVOUR_GOING_ON if said else FAVOUR_BEGINNING
            best, *rivals = leaning.topk(RIVALS).indices.tolist()
            # Another case or mark is not another hearing.
            spellings = {_letters(best)}
            for rival in rivals:
                regret = fork.regret + float(leaning[best] - leaning[rival])
                if regret < MOST_REGRET and _letters(rival) not in spellings:
                    spellings.add(_letters(rival))
                    other = _Fork(regret, [*said, rival], total + float(scores[rival]), list(past))
                    heappush(forks, other)
            said, total = [*said, best], total + float(scores[best])
        if total > floor:
            yield Transcript(tokenizer.decode(said).strip(), total / len(said), no_speech)
        floor = max(floor, total - MOST_REGRET)


def _letters(token: int) -> str:
    return "".join(filter(str.isalnum, _tokenizer().decode([token]).lower()))


@lru_cache(maxsize=2)
def _followers(phrases: tuple[str, ...]) -> dict[int | None, list[int]]:
    """For each token, those that come next in some phrase. Under None, those that begin one."""
    followers: dict[int | None, set[int]] = defaultdict(set)
    for spelling in (one for phrase in phrases for one in (phrase, phrase.capitalize())):
        for before, token in _token_pairs(spelling):
            followers[before].add(token)
    return {before: sorted(tokens) for before, tokens in followers.items()}


@lru_cache(maxsize=1 << 14)
def _token_pairs(phrase: str) -> list[tuple[Any, Any]]:
    return list(pairwise([None, *_tokenizer().encode(f" {phrase}", add_special_tokens=False).ids]))


def _log_mel(sound: Float[Tensor, " samples"]) -> Float[Tensor, "1 mels columns"]:
    spectrum = torch.stft(sound, FFT, HOP, window=torch.hann_window(FFT), return_complex=True)
    logs = (_mel_filters() @ spectrum[:, :-1].abs() ** 2).clamp(min=1e-10).log10()
    return (logs.maximum(logs.max() - 8)[None] + 4) / 4


def _encode(sound: Tensor) -> tuple[Float[Tensor, "frames width"], Float[Tensor, "1 frames"]]:
    """Also returns the logarithm of how many frames each stands for."""
    encoder = _network() / "encoder"
    whole = min(FRAMES, max(LEAST_FRAMES, len(sound) // (2 * HOP) + QUIET_FRAMES))
    mel = _log_mel(pad(sound, (0, whole * 2 * HOP - len(sound))))
    columns = gelu(conv1d(mel, encoder["conv1.weight"], encoder["conv1.bias"], 1, 1))
    frames = gelu(conv1d(columns, encoder["conv2.weight"], encoder["conv2.bias"], 2, 1))[0].T
    kept = torch.tensor([*range(whole), *reversed(range(FRAMES - 1, whole - 1, -THINNING))])
    # The last frame touches the convolution's padding; the one before it is plain silence.
    states = frames[kept.clamp(max=whole - 2)] + encoder["embed_positions.weight"][kept]
    weights = kept.diff(prepend=torch.tensor([-1])).log()[None]
    for layer in encoder.layers("layers", LAYERS):
        normed = layer.norm("self_attn_layer_norm", states)
        states = states + _attend(
            layer / "self_attn", normed, _remember(layer / "self_attn", normed), weights
        )
        states = _feed_forward(layer, states)
    return encoder.norm("layer_norm", states), weights


def _decode(tokens: list[int], past: list[Memory], across: list[Memory], weights: Tensor) -> Tensor:
    """The states of the first tokens, or of one more. Adds them to `past`."""
    decoder = _network() / "decoder"
    seen = len(past[0][0]) if past else 0
    states = decoder["embed_tokens.weight"][tokens]
    states = states + decoder["embed_positions.weight"][seen : seen + len(tokens)]
    causal = torch.full((len(tokens), seen + len(tokens)), -math.inf).triu(seen + 1)
    for index, layer in enumerate(decoder.layers("layers", LAYERS)):
        normed = layer.norm("self_attn_layer_norm", states)
        keys, values = _remember(layer / "self_attn", normed)
        if seen:
            keys, values = torch.cat([past[index][0], keys]), torch.cat([past[index][1], values])
        past[index : index + 1] = [(keys, values)]
        states = states + _attend(layer / "self_attn", normed, past[index], causal)
        normed = layer.norm("encoder_attn_layer_norm", states)
        states = states + _attend(layer / "encoder_attn", normed, across[index], weights)
        states = _feed_forward(layer, states)
    return decoder.norm("layer_norm", states)


def _remember(attention: Network, states: Tensor) -> Memory:
    return attention.linear("k_proj", states), attention.linear("v_proj", states)


def _attend(attention: Network, states: Tensor, memory: Memory, bias: Tensor) -> Tensor:
    mixed = attend(attention.linear("q_proj", states), *memory, HEADS, bias)
    return attention.linear("out_proj", mixed)


def _feed_forward(layer: Network, states: Tensor) -> Tensor:
    return states + layer.perceptron(("fc1", "fc2"), layer.norm("final_layer_norm", states), gelu)
