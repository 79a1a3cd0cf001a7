"""Writes a story as TOML, keeping what an author has written there."""

from collections.abc import Iterable
from typing import Any

import tomlkit

from inkwalk.schema.source import Story
from inkwalk.story.script import parse_story

TABLE_DEPTH = 2
"""Anything deeper than [steps.dig] is written on one line, except shots."""


def story_to_toml(story: Story) -> bytes:
    return revised_script("", story).encode()


def revised_script(text: str, story: Story) -> str:
    """`text` changed to tell `story`. Whatever is the same keeps its comments and its layout."""
    document = tomlkit.parse(text)
    before = _plain(parse_story(text)) if text else {}
    _revise(document, before, _plain(story), 0)
    revised = tomlkit.dumps(document)
    # Order matters, and tomlkit can only add a table at the end.
    same = text and list(map(list, _ordered(parse_story(revised)))) == list(
        map(list, _ordered(story))
    )
    return revised if same or not text else _reordered(document, story)


def _ordered(story: Story) -> list[Iterable[str]]:
    return [story.steps, story.endings, story.moods]


def _reordered(document: Any, story: Story) -> str:
    for section, names in zip(("steps", "endings", "moods"), _ordered(story), strict=True):
        if section in document:
            tables = {name: document[section][name] for name in names}
            document[section] = tomlkit.table(is_super_table=True)
            document[section].update(tables)
    return tomlkit.dumps(document)


def _plain(story: Story) -> dict[str, Any]:
    return story.model_dump(mode="json", exclude_defaults=True)


def _revise(table: Any, before: dict[str, Any], after: dict[str, Any], depth: int) -> None:
    for name in before.keys() - after.keys():
        del table[name]
    for name, value in after.items():
        old = before.get(name)
        if old == value:
            continue
        if isinstance(old, dict) and isinstance(value, dict) and depth < TABLE_DEPTH:
            _revise(table[name], old, value, depth + 1)
        elif _are_shots(name, value, depth) and isinstance(table.get(name), tomlkit.items.AoT):
            _revise_shots(table[name], before[name], value)
        else:
            table[name] = _item(name, value, depth)


def _revise_shots(tables: Any, before: list[Any], after: list[Any]) -> None:
    for table, old, new in zip(tables, before, after, strict=False):
        _revise(table, old, new, TABLE_DEPTH + 1)
    while len(tables) > len(after):
        del tables[-1]
    for shot in after[len(before) :]:
        tables.append(_table(shot, TABLE_DEPTH + 1))


def _are_shots(name: str, value: object, depth: int) -> bool:
    return isinstance(value, list) and (name, depth) in (("page", 0), ("shots", TABLE_DEPTH))


def _item(name: str, value: Any, depth: int) -> Any:
    if _are_shots(name, value, depth):
        shots = tomlkit.aot()
        for shot in value:
            shots.append(_table(shot, TABLE_DEPTH + 1))
        return shots
    if isinstance(value, dict) and depth < TABLE_DEPTH:
        return _table(value, depth + 1)
    return _inline(value)


def _table(values: dict[str, Any], depth: int) -> Any:
    table = tomlkit.table()
    _revise(table, {}, values, depth)
    return table


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _inline(inner) for name, inner in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(array.as_string()) > 80)
    return value
