"""Gemini's `generateContent`: it reads the sample page, writes stories, and tints pictures."""

import base64
import io
import json
import re

from PIL import Image
from sample_page import CHILD_BOXES, DOG_BOXES, PAGE_SIZE, PANEL_BOXES

from inkwalk.services import Services
from stand_ins.author import story_from
from stand_ins.serving import Reply, StandIn

KEY = "made-up-gemini-key-0123456789"
SIZES = {
    "1:1": (1024, 1024), "2:3": (848, 1264), "3:2": (1264, 848), "3:4": (896, 1200),
    "4:3": (1200, 896), "4:5": (928, 1152), "5:4": (1152, 928), "9:16": (768, 1376),
    "16:9": (1376, 768), "21:9": (1584, 672),
}  # fmt: skip
TINT = (200, 40, 220)
SCHEMA_KEYWORDS = {
    "$id", "$defs", "$ref", "$anchor", "type", "format", "title", "description", "enum", "items",
    "prefixItems", "minItems", "maxItems", "minimum", "maximum", "anyOf", "oneOf", "properties",
    "additionalProperties", "required", "propertyOrdering",
}  # fmt: skip
"""Those that the SDK documents for `response_json_schema`."""


def failure(code, status, message, **more):
    return Reply({"error": {"code": code, "status": status, "message": message, **more}}, code)


def candidate(*parts, reason="STOP"):
    content = {"content": {"role": "model", "parts": parts}} if parts else {}
    return Reply({"candidates": [{**content, "finishReason": reason}]})


def said(data):
    return candidate({"text": "Let me think.", "thought": True}, {"text": json.dumps(data)})


def shown(picture):
    if not isinstance(picture, bytes):
        picture.save(file := io.BytesIO(), "PNG", compress_level=1)
        picture = file.getvalue()
    data = base64.b64encode(picture).decode()
    return candidate({"inlineData": {"mimeType": "image/png", "data": data}})


def pictures_in(request):
    parts = request.json()["contents"][0]["parts"]
    files = [base64.urlsafe_b64decode(p["inlineData"]["data"]) for p in parts if "inlineData" in p]
    return [Image.open(io.BytesIO(file)) for file in files]


def texts_in(request):
    return [p["text"] for turn in request.json()["contents"] for p in turn["parts"] if "text" in p]


def box_2d(box, slack=3):
    x, y, width, height = box
    corners = (y - slack, x - slack, y + height + slack, x + width + slack)
    return [round(1000 * value / PAGE_SIZE[1 - i % 2]) for i, value in enumerate(corners)]


def sample_reading():
    def character(label, body, boxes):
        seen = [{"panel": i, "box_2d": box_2d(box), "wholeness": 0.9} for i, box in boxes.items()]
        return {"label": label, "body": body, "appearances": seen}

    panel = {"setting": "park", "scene": 0, "appeal": 0.8}
    balloon = {"panel": 0, "box_2d": box_2d((110, 49, 171, 110)), "kind": "speech", "speaker": 1}
    return {
        "direction": "ltr",
        "panels": [{"box_2d": box_2d(box), **panel} for box in PANEL_BOXES],
        "characters": [
            character("dog", "quadruped", DOG_BOXES),
            character("boy", "biped", CHILD_BOXES),
        ],
        "balloons": [{**balloon, "text": "WHERE IS OUR BALL, PIP?"}],
    }


def keywords_of(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += [*schema.get("anyOf", []), schema.get("items"), schema.get("additionalProperties")]
    return set(schema).union(*(keywords_of(one) for one in inner if isinstance(one, dict)))


class Gemini(StandIn):
    def taking(self, *steps, **terms):
        terms = {"agree": lambda quote: True, **terms}
        addresses = {"gemini": self.address}
        return Services(dict.fromkeys(steps, "gemini"), addresses=addresses, **terms)

    def paint(self, picture):
        return Image.blend(picture, Image.new("RGB", picture.size, TINT), 0.3)

    def answer(self, request):
        if request.headers.get("x-goog-api-key") != KEY:
            details = [{"reason": "API_KEY_INVALID"}]
            return failure(400, "INVALID_ARGUMENT", "API key not valid.", details=details)
        if request.method == "GET" and request.path.partition("?")[0] == "/v1/models":
            return Reply({"models": [{"name": "models/gemini-3.8-flash"}]})
        if not re.fullmatch(r"/v1/models/[\w.-]+:generateContent", request.path):
            return failure(404, "NOT_FOUND", "No such method.")
        config = request.json()["generationConfig"]
        if config.get("responseModalities") == ["IMAGE"]:
            size = SIZES[config["imageConfig"]["aspectRatio"]]
            return shown(self.paint(pictures_in(request)[0]).resize(size))
        if unknown := keywords_of(config["responseJsonSchema"]) - SCHEMA_KEYWORDS:
            return failure(400, "INVALID_ARGUMENT", f"Unknown in the schema: {unknown}")
        if pictures_in(request):
            return said(sample_reading())
        return said(story_from(json.loads(texts_in(request)[0])))
