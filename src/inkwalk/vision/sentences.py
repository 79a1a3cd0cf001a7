"""What sentences mean, in some fifty languages, as vectors to compare."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from jaxtyping import Bool, Float, Int
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import gelu, normalize

from inkwalk.arrays import Array
from inkwalk.vision.memory import once
from inkwalk.vision.models import model_folder
from inkwalk.vision.network import Network, checkpoint, hastened

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "tokenizer.json"
MOST_TOKENS = 64
BATCH = 32
LAYERS = HEADS = 12
ATTENTION = ("self.query", "self.key", "self.value", "output.dense")


@once
def tokenizer() -> Any:
    loaded = Tokenizer.from_file(str(model_folder(MODEL, TOKENIZER) / TOKENIZER))
    loaded.enable_truncation(MOST_TOKENS)
    return loaded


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
        encoded = tokenizer().encode_batch([sentences[index] for index in batch])
        is_word = torch.tensor([one.attention_mask for one in encoded], dtype=torch.bool)
        tokens = _bert(torch.tensor([one.ids for one in encoded]), is_word)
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


def pieces(word: str) -> list[int]:
    """The word's tokens. A common word is one token, and commoner tokens have lower numbers."""
    ids: list[int] = tokenizer().encode(word, add_special_tokens=False).ids
    return ids
