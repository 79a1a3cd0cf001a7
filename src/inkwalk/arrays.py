"""Names for the array types that every package passes around."""

import numpy as np
from jaxtyping import Bool, Float, UInt8

Array = np.ndarray

Rgb = UInt8[Array, "height width 3"]
"""An sRGB picture."""

Rgba = UInt8[Array, "height width 4"]
"""An sRGB picture with straight alpha."""

Mask = Bool[Array, "height width"]

Vector = Float[Array, "3"]

Transform = Float[Array, "4 4"]
"""An affine map of column vectors."""
