"""What sentences mean, in some fifty languages, as vectors to compare."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from tokenizers import Tokenizer
from transformers import BertModel

from inkwalk.arrays import Array
from inkwalk.vision.models import load_model, model_folder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "tokenizer.json"
MOST_TOKENS = 64
BATCH = 32


@cache
def _tokenizer() -> Any:
    tokenizer = Tokenizer.from_file(str(model_folder(MODEL, TOKENIZER) / TOKENIZER))
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


@cache
def _model() -> BertModel:
    return load_model(BertModel, model_folder(MODEL), add_pooling_layer=False)


def embed(sentences: Sequence[str]) -> Float[Array, "sentences 384"]:
    """Unit vectors, whose dot product is how alike two sentences are."""
    vectors = np.empty((len(sentences), 384), np.float32)
    by_length = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    for first in range(0, len(sentences), BATCH):
        batch = by_length[first : first + BATCH]
        encoded = _tokenizer().encode_batch([sentences[index] for index in batch])
        mask = torch.tensor([one.attention_mask for one in encoded])
        with torch.inference_mode():
            tokens = _model()(torch.tensor([one.ids for one in encoded]), mask).last_hidden_state
        vectors[batch] = torch.nn.functional.normalize((tokens * mask[..., None]).sum(1)).numpy()
    return vectors


def pieces(word: str) -> list[int]:
    """The word's tokens. A common word is one token, and commoner tokens have lower numbers."""
    ids: list[int] = _tokenizer().encode(word, add_special_tokens=False).ids
    return ids
