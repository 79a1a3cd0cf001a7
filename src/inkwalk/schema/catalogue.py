"""`catalogue.json`."""

from typing import Annotated, Literal

from pydantic import Field

from inkwalk.schema.base import Model


class Catalogue(Model):
    format_version: Literal[1] = 1
    books: dict[str, Annotated[str, Field(pattern=r"^[^./\\:][^/\\:]*$")]] = {}
    """By each comic's fingerprint, the name of its book's folder."""
