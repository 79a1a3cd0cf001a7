"""A depth model that the user names. None is used otherwise."""

import numpy as np
import transformers
from PIL import Image

from inkwalk.arrays import Array, Rgb
from inkwalk.errors import InkwalkError


def estimate_depth(image: Rgb, model: str) -> Array:
    """In the model's own units. `model` is a name on Hugging Face, or a folder."""
    transformers.logging.set_verbosity_error()
    try:
        estimate = transformers.pipeline(
            "depth-estimation", model=model, device="cpu", trust_remote_code=False
        )
    except Exception as error:  # The hub's HTTP client has error types of its own.
        raise InkwalkError(
            f"Cannot load {model} as a depth model. Check its name and your connection, or give "
            "the folder of a transformers model for depth estimation."
        ) from error
    return np.asarray(estimate(Image.fromarray(image))["predicted_depth"].float()).squeeze()
