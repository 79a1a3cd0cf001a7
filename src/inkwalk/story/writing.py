"""Writes a page's story: a plot from story/plots, filled in for its cast and its place."""

import json
import re
import tomllib
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inkwalk.schema import BodyKind, Premise
from inkwalk.schema.source import HERO, Story
from inkwalk.story.casting import lay_out
from inkwalk.story.footing import apart
from inkwalk.story.graph import NAMELESS
from inkwalk.story.meanings import PLOT_FOLDER, plot_of
from inkwalk.story.naming import filled
from inkwalk.story.premise import Shown, Treatment, treat
from inkwalk.story.script import story_of

SHORE = 2.5
"""Metres from the water within which one can be stuck in its mud."""
MOST_NAMED_THINGS = 4
TROUBLES = {
    "shelter": "{hero} and {other} have nowhere to shelter.",
    "shelter indoors": "A bitter night is coming for {hero} and {other}.",
    "rescue": "{other} is stuck fast, and no help comes.",
    "healing": "{other} is in a bad way, and no help comes.",
    "rescue_hero": "{hero} is in a bad way, and no help comes.",
    "friends": "{hero} and {other} do not get on.",
    "lost": "{hero} has lost something precious: the {item}.",
    "lost theirs": "{other} has lost something precious: the {item}.",
    "threat": "{other} will not leave {hero} in peace.",
    "threat_within": "{hero} will not leave {other} in peace.",
    "chase": "A thief is about to get away with the {item}.",
    "show": "{other} has had a miserable day.",
}
HUNTS = {
    "threat": ("", "And {a} never did eat {b}, nor ever dared to try."),
    "threat_within": ("", "And {a} never did eat {b}, who went home in peace."),
    "friends": ("", "And {a} never did eat {b}. You don't eat your best friend."),
    "shelter": ("But the weather has other plans.", "After such a night, {a} could never eat {b}."),
    "rescue": (
        "But {other} needs help first.",
        "After a rescue like that, {a} could never eat {b}.",
    ),
    "rescue_hero": ("But {hero} needs help first.", "After such a scare, {a} could never eat {b}."),
    "lost": ("But first, where is that {item}?", "With the {item} found, {a} forgot to eat {b}."),
    "chase": ("But first, that {item}!", "And {a} was far too out of breath to eat {b}."),
    "show": ("But nobody eats during a show.", "And {a} had far too much fun to eat {b}."),
}
"""Where one figure would eat the other: how each plot comes between them, and how that ends."""


def write_story(shown: Shown, asked: Premise, body: BodyKind) -> tuple[Story, Premise]:
    """`asked` holds only what the reader gave; the premise that is returned is complete."""
    treatment = treat(shown, asked)
    hero, costar, place = treatment.figures[0], treatment.costar, shown.place
    things = thing_names(shown, asked)
    layout = lay_out(place, costar.thing, things)
    where = costar.thing.position if costar.thing else layout.spots["other"].position or (0, 0, 0)
    waters = [
        name
        for index, name in things.items()
        if (t := place.things[index]).kind == "water"
        and apart(t.position, where) < t.radius + SHORE
    ]
    template = _template(treatment)
    theirs = not (treatment.critter or treatment.about_hero)
    names = {HERO: hero.name or NAMELESS, "other": costar.name, "item": treatment.item.name}
    trouble, undone = _trouble(treatment, template, shown.indoors, theirs, asked.trouble, names)
    text = (
        _plots()
        .get_template(f"{template}.toml.jinja")
        .render(
            animal=body == "quadruped",
            indoors=shown.indoors,
            snowy=shown.setting == "snow",
            water=bool(waters),
            hurt=treatment.theme == "healing",
            hunter=treatment.hunter,
            drawn=costar.thing is not None,
            moves=bool(costar.thing and costar.thing.lifted),
            critter=treatment.critter or ("furball" if shown.indoors else "bird"),
            theirs=theirs,
            item=treatment.item,
            size=1.0 if body == "quadruped" or shown.indoors else 1.35,
            girth=round(min(max(1.6 * costar.thing.radius, 0.9), 1.8), 1) if costar.thing else 0.7,
            by=layout.by,
            trouble=_quoted(trouble),
            undone=_quoted(undone),
        )
    )
    layout.spots["other"].name = costar.name
    used = {n: spot for n, spot in layout.spots.items() if re.search(rf'"{n}"|\{{{n}\}}', text)}
    story = story_of(tomllib.loads(text) | {"hero": hero.name, "spots": used})
    story.names = {name: said for name, said in story.names.items() if f"{{{name}}}" in text}
    story.names |= {"water": waters[0]} if "{water}" in text else {}
    _caption_shots(story)

    listed = {figure.key: figure.name for figure in [*treatment.figures[:1], costar] if figure.key}
    spotted = [spot.name for spot in used.values()] + waters[:1]
    landmarks = {name: f"thing-{index}" for index, name in things.items() if name in spotted}
    listed |= {key: name for name, key in list(landmarks.items())[:MOST_NAMED_THINGS]}
    return story, asked.model_copy(
        update={
            "names": listed | asked.names,
            "trouble": asked.trouble
            or filled(trouble.partition(" But ")[0] if treatment.hunter else trouble, names),
            "plot": plot_of(treatment.theme),
            "offers": treatment.offers,
        }
    )


@cache
def _plots() -> Environment:
    return Environment(
        loader=FileSystemLoader(PLOT_FOLDER),
        variable_start_string="<<",
        variable_end_string=">>",
        line_statement_prefix="%",
        undefined=StrictUndefined,
    )


def thing_names(shown: Shown, asked: Premise) -> dict[int, str]:
    """Of what is not a figure. A name that the reader gave one thing is that of all like it."""
    things = {i: t for i, t in enumerate(shown.place.things) if t.kind not in ("person", "animal")}
    given = {i: name for i in things if (name := asked.names.get(f"thing-{i}"))}
    alike = {things[index].label: name for index, name in given.items()}
    labelled = {i: alike.get(t.label, f"the {t.label}") for i, t in things.items() if t.label}
    return labelled | given


def _template(treatment: Treatment) -> str:
    plot = plot_of(treatment.theme)
    if plot == "threat" and treatment.hunter == "hero":
        return "threat_within"
    return "rescue_hero" if plot == "rescue" and treatment.about_hero else plot


def _trouble(
    treatment: Treatment,
    template: str,
    indoors: bool,
    theirs: bool,
    given: str,
    names: dict[str, str],
) -> tuple[str, str]:
    """What goes wrong as drawn, and the caption that undoes it unless the plot's own does."""
    if given:
        line = _with_placeholders(given, names)
        bare = line.rstrip(".。")
        return line if line[-1] in ".!?…。！？”" else f"{line}.", f"“{bare}”? Not this time."  # noqa: RUF001
    if treatment.hunter and not treatment.critter:
        eater, eaten = ("{hero}", "{other}")[:: 1 if treatment.hunter == "hero" else -1]
        turn, undone = HUNTS[template]
        return f"{eater} means to eat {eaten}. {turn}".strip(), undone.replace(
            "{a}", eater
        ).replace("{b}", eaten)
    variant = {"shelter": " indoors" * indoors, "lost": " theirs" * theirs}.get(template, "")
    line = TROUBLES[treatment.theme if template == "rescue" else template + variant]
    return (f"“{treatment.quote}” {line}" if treatment.quote else line), ""


def _with_placeholders(text: str, names: dict[str, str]) -> str:
    """So that a guest, or a new name, takes over in the reader's own line too."""
    keys = {names[key].lower(): key for key in (HERO, "other")}
    pattern = "|".join(re.escape(name) for name in sorted(keys, key=len, reverse=True))

    def placeholder(found: re.Match[str]) -> str:
        if found[0] in "{}":
            return 2 * found[0]
        return f"{{{keys[found[0].lower()]}}}" if found[0].lower() in keys else found[0]

    line = re.sub(rf"[{{}}]|\b(?:{pattern})\b", placeholder, text, flags=re.IGNORECASE)
    return line[:1].upper() + line[1:]


def _quoted(text: str) -> str:
    """For use between the quotes of a TOML string."""
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _caption_shots(story: Story) -> None:
    """In a plot, a shot that gives no caption has its step's."""
    for _, shot in story.shots():
        if shot.after and "caption" not in shot.model_fields_set:
            shot.caption = story.steps[shot.after].caption
