"""Prints the JSON Schema from which the player's TypeScript types are generated."""

import json
from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import CoreSchema, core_schema

from inkwalk.schema.api import Cover, Exhibit, HeroCover, Parcel, Refusal, Removed, Studio, Volume
from inkwalk.schema.base import Model
from inkwalk.schema.corrections import Correction
from inkwalk.schema.editor import Manuscript
from inkwalk.schema.motion import ClipExtras
from inkwalk.schema.orders import Listening, Stretch, TypedLine, Understanding
from inkwalk.schema.phrases import PhraseTable
from inkwalk.schema.services import Question, SettingsSheet
from inkwalk.schema.site import ShareRequest, Sharing, Site, WayFile
from inkwalk.schema.studio import Edit


class ForTypeScript(GenerateJsonSchema):
    """The dialect that json-schema-to-typescript turns into one plain interface per model."""

    def field_title_should_be_set(self, schema: CoreSchema | Any) -> bool:
        return False  # A titled field would become a type alias of its own.

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # So would a model with a default.

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        described = super().tuple_schema(schema)
        described["items"] = described.pop("prefixItems")  # As draft 7 spells it.
        return described


if __name__ == "__main__":
    models: list[type[Model]] = [Cover, Exhibit, Refusal, Volume, HeroCover, Studio, ClipExtras]
    models += [Listening, PhraseTable, Stretch, TypedLine, Understanding]
    models += [Question, SettingsSheet, Manuscript, Parcel, Removed]
    models += [ShareRequest, Sharing, Site, WayFile]
    models += [*get_args(Edit), *get_args(Correction)]
    _, definitions = models_json_schema(
        [(model, "serialization") for model in models],
        title="Inkwalk",
        schema_generator=ForTypeScript,
    )
    print(json.dumps({"type": "object", **definitions}, indent=2))
