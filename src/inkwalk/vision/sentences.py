"""What sentences mean, in some fifty languages, as vectors to compare."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from jaxtyping import Bool, Float, Int
from tokenizers import Tokenizer, models
from torch import Tensor
from torch.nn.functional import gelu, normalize
from torch.nn.utils.rnn import pad_sequence

from inkwalk.arrays import Array
from inkwalk.vision.memory import once
from inkwalk.vision.models import model_folder
from inkwalk.vision.network import Network, checkpoint, hastened

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "tokenizer.json"
MOST_TOKENS = 64
START, PADDING, END, UNKNOWN = range(4)
LONGEST_PIECE = 16  # Characters.
BATCH = 32
LAYERS = HEADS = 12
ATTENTION = ("self.query", "self.key", "self.value", "output.dense")


@once
def vocabulary() -> tuple[Any, dict[str, int], list[float]]:
    """A tokenizer that knows no pieces, and each piece's number and score.

    One that knew them all would take a second to build, and 200 MB.
    """
    settings = json.loads((model_folder(MODEL, TOKENIZER) / TOKENIZER).read_bytes())
    listed = settings["model"]["vocab"]
    settings["model"]["vocab"] = listed[: UNKNOWN + 1]
    numbers = {piece: number for number, (piece, _) in enumerate(listed)}
    return Tokenizer.from_str(json.dumps(settings)), numbers, [score for _, score in listed]


@once
def network() -> Network:
    """The table of words is most of the file, and stays there."""
    tensors = checkpoint(MODEL)
    return Network(tensors | hastened(tensors, used="^encoder", fast=""), epsilon=1e-12)


def embed(sentences: Sequence[str]) -> Float[Array, "sentences 384"]:
    """Unit vectors, whose dot product is how alike two sentences are."""
    vectors = np.empty((len(sentences), 384), np.float32)
    by_length = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    for first in range(0, len(sentences), BATCH):
        batch = by_length[first : first + BATCH]
        rows = [[START, *pieces(sentences[index])[: MOST_TOKENS - 2], END] for index in batch]
        ids = pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=PADDING)
        is_word = ids != PADDING
        tokens = _bert(ids, is_word)
        vectors[batch] = normalize((tokens * is_word[..., None]).sum(1)).numpy()
    return vectors


@torch.inference_mode()
def _bert(
    ids: Int[Tensor, "sentences tokens"], is_word: Bool[Tensor, "sentences tokens"]
) -> Float[Tensor, "sentences tokens 384"]:
    tables = network() / "embeddings"
    states = tables["word_embeddings.weight"][ids] + tables["token_type_embeddings.weight"][0]
    states = tables.norm("LayerNorm", states + tables["position_embeddings.weight"][: ids.shape[1]])
    for layer in network().layers("encoder.layer", LAYERS):
        own = layer / "attention"
        heard = own.attention((states, states, states), HEADS, ATTENTION, is_word[:, None, None])
        states = own.norm("output.LayerNorm", states + heard)
        thought = layer.perceptron(("intermediate.dense", "output.dense"), states, gelu)
        states = layer.norm("output.LayerNorm", states + thought)
    return states


def pieces(text: str) -> list[int]:
    """Its first tokens. A common word is one token, and commoner tokens have lower numbers."""
    tokenizer, numbers, scores = vocabulary()
    normal = tokenizer.normalizer.normalize_str(text[: MOST_TOKENS * LONGEST_PIECE])
    words = [word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(normal)]
    parts = {
        word[start:end]
        for word in words
        for start in range(len(word))
        for end in range(start + 1, min(start + LONGEST_PIECE, len(word)) + 1)
    }
    known = sorted(part for part in parts if numbers.get(part, UNKNOWN) > UNKNOWN)
    unigram = models.Unigram([("<unk>", 0.0), *((one, scores[numbers[one]]) for one in known)], 0)
    return [numbers.get(one.value, UNKNOWN) for word in words for one in unigram.tokenize(word)]
