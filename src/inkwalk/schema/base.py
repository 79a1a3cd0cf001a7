"""The base model and the small value types."""

from pydantic import BaseModel, ConfigDict

Box = tuple[int, int, int, int]
"""x, y, width and height in pixels."""

Point = tuple[float, float]
Vec3 = tuple[float, float, float]
Colour = tuple[int, int, int]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Stance(Model):
    """Where someone stands. At yaw 0 they face +Z; yaw is in radians about +Y."""

    position: Vec3
    yaw: float = 0.0
