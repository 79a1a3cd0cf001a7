"""Fetching the pretrained models. It needs no PyTorch."""

import logging
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from inkwalk.errors import InkwalkError

CONFIG, WEIGHTS = "config.json", "model.safetensors"


def is_cached(name: str, *more_files: str) -> bool:
    files = (CONFIG, WEIGHTS, *more_files)
    return all(isinstance(try_to_load_from_cache(name, file), str) for file in files)


def model_folder(name: str, *more_files: str) -> Path:
    """The cached folder of a Hugging Face model. Only a missing file touches the network."""
    if is_cached(name, *more_files):
        return Path(str(try_to_load_from_cache(name, CONFIG))).parent
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        config = hf_hub_download(name, CONFIG)
        print(f"Downloading the model {name} (first use only)", file=sys.stderr)
        for file in (WEIGHTS, *more_files):
            hf_hub_download(name, file)
    except Exception as error:  # The hub's HTTP client has error types of its own.
        raise InkwalkError(
            f"The model {name} is not on this computer and could not be downloaded. "
            "Connect to the internet and try again; it is needed only once."
        ) from error
    return Path(config).parent
