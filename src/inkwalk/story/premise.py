"""Chooses a page's plot and its cast, from what the reader asks and what the page shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from inkwalk.schema import PageReading, Place, PlotOffer, Premise
from inkwalk.story.items import OWNED, Item, item_for
from inkwalk.story.meanings import CATALOGUE, NONE, PLOTS, Scores, likeness, plot_of
from inkwalk.story.page_words import is_quotable, names_called, sentences_of
from inkwalk.story.roles import (
    BIRDS,
    CHILDREN,
    FURRY,
    HUNTERS,
    MENACES,
    PEOPLE,
    PREY,
    Figure,
    eats,
    figures_of,
    spoken_of,
)

CLEAR_SIGN = 0.5
"""How like a sign of trouble a line must be to count as one."""
SIGN_WEIGHT = 4.0
"""At which one plain sign outweighs all that the picture suggests, short of a hunt."""
PAGE_WEIGHT = 0.05
"""Of the page's evidence beside a wish: enough to settle a near tie."""
MOST_EVIDENCE = 1.5
TROUBLE_WEIGHT = 0.25
OFFERS = 3
CROWD = 3
FOR_TWO = ("friends", "show", "rescue")
ALONE = 0.05
"""What is left of the evidence for those, where the panel shows no second figure."""
PLAIN_SIGN = 0.7
"""The weight from which a line is worth quoting."""
HEALERS = {"doctor", "nurse"}


@dataclass(frozen=True)
class Shown:
    reading: PageReading
    panel: int
    place: Place
    later: Sequence[PageReading] = ()

    @property
    def setting(self) -> str:
        return self.reading.panels[self.panel].setting

    @property
    def indoors(self) -> bool:
        return self.place.kind != "outdoors"


@dataclass
class Treatment:
    """All that a plot is written from."""

    theme: str
    figures: list[Figure]
    """The hero comes first."""
    costar: Figure
    critter: str | None
    """The stock prop that plays the co-star, where the panel shows none."""
    item: Item
    about_hero: bool
    """Whether the reader's words are about the hero alone."""
    quote: str = ""
    offers: list[PlotOffer] = field(default_factory=list)

    @property
    def hunter(self) -> str:
        hero = self.figures[0]
        return "hero" if eats(hero, self.costar) else "other" if eats(self.costar, hero) else ""


def treat(shown: Shown, asked: Premise) -> Treatment:
    """`asked` holds only what the reader gave."""
    figures = figures_of(shown.reading, shown.place, asked.names)
    meant, absent = spoken_of(f"{asked.wish}. {asked.trouble}", figures)
    hero, others = figures[0], figures[1:]
    hunt = [one for one in others if eats(one, hero) or eats(hero, one)]
    menaces = [one for one in others[:2] if one.noun in MENACES]
    named = [one for one in meant if one is not hero]
    costar = next(iter([*named, *hunt, *menaces, *others]), None)

    said = sentences_of([shown.reading, *shown.later])
    signs = _signs(said)
    evidence = _pictured(shown, hero, costar, len(others))
    for theme, lines in signs.items():
        evidence[theme] += sum(weight / 2**rank for rank, (weight, _) in enumerate(lines))
    if costar is None:
        needy = (*FOR_TWO, "healing") if hero.noun in HEALERS else FOR_TWO
        evidence |= {theme: ALONE * evidence[theme] for theme in needy}
    theme, offers = choose_theme(asked, evidence)

    _take_names(shown.reading, hero, costar, meant)
    stranger = None if named else next(iter(absent), None)
    costar, critter = _stand_in(theme, costar, bool(named), stranger, shown.indoors, hero)
    drawn = [f"the {thing.label}" for thing in shown.place.things if thing.drawn]
    read = ["a book"] if shown.setting in ("library", "classroom") else []
    texts = [asked.wish, asked.trouble, *drawn, *said, *read]
    ailing = theme == "healing" and critter and not stranger and hero.noun not in HEALERS
    about_hero = meant == [hero] or bool(ailing)
    if theme == "healing" and not costar.animal and costar.noun in ("", hero.noun) and not named:
        costar.call("patient")
    owner = hero if critter or about_hero or theme == "chase" else costar
    quotes = (
        text for weight, text in signs.get(theme, []) if weight > PLAIN_SIGN and is_quotable(text)
    )
    return Treatment(
        theme,
        figures,
        costar,
        critter,
        item_for(texts, owner.noun, owner.animal, plot_of(theme), shown.indoors),
        about_hero,
        "" if critter and not about_hero else next(quotes, ""),
        offers,
    )


def choose_theme(asked: Premise, evidence: Scores) -> tuple[str, list[PlotOffer]]:
    texts = [text for text in (asked.wish, asked.trouble) if text]
    readings = likeness(texts, "asks")
    served = [one for one in readings if max(one, key=one.__getitem__) != NONE]

    def score(theme: str) -> float:
        heard = zip(served, (1, TROUBLE_WEIGHT), strict=False)
        seen = min(evidence[theme], MOST_EVIDENCE) if served else evidence[theme]
        return sum(one[theme] * weight for one, weight in heard) + PAGE_WEIGHT * seen

    theme = max((one for one in evidence if asked.plot in (None, plot_of(one))), key=score)
    if asked.plot or not asked.wish or readings[0] in served:
        return theme, []
    nearest = dict.fromkeys(map(plot_of, sorted(evidence, key=lambda one: -readings[0][one])))
    return theme, [PLOTS[plot] for plot in list(nearest)[:OFFERS]]


def _signs(said: list[str]) -> dict[str, list[tuple[float, str]]]:
    """By theme, the lines that speak of it and their weights, the plainest first."""
    signs: dict[str, list[tuple[float, str]]] = {}
    for line, scores in zip(said, likeness(said, "signs"), strict=True):
        theme = max(scores, key=scores.__getitem__)
        if theme != NONE and scores[theme] > CLEAR_SIGN:
            signs.setdefault(theme, []).append((SIGN_WEIGHT * (scores[theme] - CLEAR_SIGN), line))
    return {theme: sorted(lines, reverse=True) for theme, lines in signs.items()}


def _pictured(shown: Shown, hero: Figure, other: Figure | None, company: int) -> Scores:
    """How strongly the picture alone suggests each theme. A hunt is 2, and a mere hint 0.1."""
    things = [thing for thing in shown.place.things if thing.drawn]
    loose = any(OWNED.search(f"the {thing.label}") for thing in things)
    nouns = {hero.noun, other.noun if other else ""}
    runs = bool(other and other.thing and other.thing.lifted)
    herd = other and other.animal and company > 1
    reasons = [
        ("threat", 2.0, other and eats(other, hero)),
        ("friends", 2.0, other and eats(hero, other)),
        ("threat", 0.8, other and other.noun in MENACES - HUNTERS),
        ("healing", 0.6, shown.setting == "ward" or nouns & HEALERS),
        ("shelter", 0.6, shown.setting == "snow"),
        ("rescue", 0.5, other and any(thing.kind == "water" for thing in things)),
        ("chase", 0.45, runs and hero.animal and (herd or nouns & (BIRDS | {"rider"}))),
        ("lost", 0.4, loose or shown.setting in ("laboratory", "library", "shop", "office")),
        ("show", 0.35, company >= CROWD or (company > 1 and not hero.animal)),
        ("shelter", 0.3, not other and not shown.indoors),
        ("friends", 0.2, other),
        ("lost", 0.1, True),
    ]
    evidence = {theme: 0.0 for theme in CATALOGUE if theme != NONE}
    for theme, weight, holds in reasons:
        evidence[theme] = max(evidence[theme], weight if holds else 0)
    return evidence


def _take_names(page: PageReading, hero: Figure, other: Figure | None, meant: list[Figure]) -> None:
    character = other.thing.character if other and other.thing else None
    called = names_called(page, character)
    for figure, index in ((hero, page.hero), (other, character)):
        if figure and not figure.fixed and figure not in meant and index in called:
            figure.name = called[index]


def _stand_in(
    theme: str, costar: Figure | None, named: bool, wished: str | None, indoors: bool, hero: Figure
) -> tuple[Figure, str | None]:
    """The co-star, and the prop that plays it if the page has no one fit for the part."""
    if theme == "threat":
        harmless = costar and costar.noun in PREY | CHILDREN and not named
        if costar and (eats(hero, costar) or not (harmless or wished in MENACES)):
            return costar, None
        noun, prop = (
            wished if wished and wished not in PREY | PEOPLE - MENACES else "shadow",
            "shadow",
        )
    elif wished and wished in BIRDS | FURRY:
        noun, prop = wished, "bird" if wished in BIRDS else "furball"
    elif costar:
        return costar, None
    elif indoors:
        noun, prop = "mouse", "furball"
    else:
        noun, prop = "magpie" if theme == "chase" else "little bird", "bird"
    return Figure("", noun, f"the {noun}", True, 0.3), prop
