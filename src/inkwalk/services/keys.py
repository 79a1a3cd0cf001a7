"""Keys are read from the environment as they are needed, and struck out of all that is shown."""

import logging
import os
from functools import cache
from typing import Any

from inkwalk.services.catalogue import SERVICES

TELLING_RUN = 10
"""Characters of a key that are struck out wherever they appear, as servers echo keys in part."""
SHORTEST_KEY = 8
"""Anything shorter is a placeholder such as "ollama", and may well be a word of a story."""


def read_key(variable: str) -> str | None:
    _keep_out_of_logs()
    return os.environ.get(variable, "").strip() or None


def holds_key(content: bytes) -> bool:
    return any(key.encode() in content for key in _keys())


def without_keys(text: str) -> str:
    for key in _keys():
        run = min(TELLING_RUN, len(key))
        pieces = {key[start : start + run] for start in range(len(key) - run + 1)}
        if any(piece in text for piece in pieces):
            starts = (at for at in range(len(text)) if text[at : at + run] in pieces)
            hidden = {at + offset for at in starts for offset in range(run)}
            text = "".join(
                letter if at not in hidden else "" if at - 1 in hidden else "[key]"
                for at, letter in enumerate(text)
            )
    return text


def _keys() -> set[str]:
    keys = (os.environ.get(service.key_variable, "").strip() for service in SERVICES.values())
    return {key for key in keys if len(key) >= SHORTEST_KEY}


@cache
def _keep_out_of_logs() -> None:
    """HTTP and socket libraries log their headers, and SDKs the exceptions that they catch."""
    make_record = logging.getLogRecordFactory()

    def make_clean_record(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        try:
            shown = logging.Formatter().format(record)
        except (TypeError, ValueError):  # A malformed call, which its handler will report.
            return record
        if (clean := without_keys(shown)) != shown:
            record.msg = record.message = clean
            record.args = record.exc_info = record.exc_text = record.stack_info = None
        return record

    logging.setLogRecordFactory(make_clean_record)
