"""Writes the quest for a place: something is lost, the hero finds it, the reader returns it."""

import random
from dataclasses import dataclass

from inkwalk.schema import BodyKind, Place
from inkwalk.story.casting import Cast, cast_place
from inkwalk.story.source import GONE, HANDS, Story, StoryProp, StorySpot, StoryStep


@dataclass(frozen=True)
class Treasure:
    model: str
    epithet: str
    plea: str
    thanks: str
    closing: str


TREASURES = (
    Treasure("bell", "lucky", "I've lost my lucky bell! Nothing has gone right since.",
             "My bell! Listen to it ring!", "And the bell rang them all the way home."),
    Treasure("ball", "striped", "My ball bounced off and never came back!",
             "My ball! Will you stay and play?", "They played until the light was gone."),
    Treasure("key", "old", "I dropped my key. Now I can't go home!",
             "My key! Come home with me.", "That night, nobody was left out in the cold."),
    Treasure("apple", "prize", "My prize apple has rolled away, and it was all my supper!",
             "My apple! We'll share it.", "It was the best supper any of them ever had."),
)  # fmt: skip


@dataclass(frozen=True)
class Search:
    action: str
    verb: str
    cover: str
    uncovered: str
    caption: str


DIG = Search("dig", "dig", "mound", "hole", "Our hero dug and dug")
RUMMAGE = Search("dig", "dig", "heap", "scatter", "Our hero dug through the heap")
LOOK = Search("pick_up", "search", "heap", "scatter", "Our hero searched the heap")


UNSEEN_OWNER = "Someone, somewhere, would be very glad tonight."


def write_quest(place: Place, body: BodyKind) -> Story:
    cast = cast_place(place)
    treasure = random.Random(place.palette.model_dump_json() + str(place.camera.size)).choice(
        TREASURES
    )
    search = LOOK if body == "biped" else DIG if place.kind == "outdoors" else RUMMAGE
    lost, home, hiding = treasure.model, cast.home.name, cast.hiding.name
    steps = {
        "learn": _learn(cast, treasure),
        "find": StoryStep(
            needs=["learn"],
            actor="hero",
            action=search.action,
            spot="hiding",
            goal=f"Have the hero {search.verb} {hiding}",
            prompt=f"{search.verb.capitalize()} here!",
            says=f"There it is: the {treasure.epithet} {lost}!",
            moves={"cover": GONE, "uncovered": "hiding", "lost": "hiding"},
            caption=f"{search.caption} {hiding}...",
        ),
        "take": StoryStep(
            needs=["find"],
            actor="reader",
            action="take",
            spot="hiding",
            goal=f"Pick up the {lost}",
            prompt=f"Pick up the {lost}",
            moves={"lost": HANDS},
            caption=f"The {treasure.epithet} {lost}, found at last!",
        ),
        "return": StoryStep(
            needs=["take"],
            actor="reader",
            action="give",
            spot="home",
            goal=f"Carry the {lost} back to {home}",
            prompt=f"Give the {lost} to {home}" if cast.home_speaks else f"Put the {lost} back",
            says=treasure.thanks if cast.home_speaks else f"The {lost} is back where it belongs.",
            speaker="home" if cast.home_speaks else None,
            moves={"lost": "doorstep"},
            caption=f"They carried it back to {home}."
            if cast.home_speaks
            else "They put it back where it belonged.",
        ),
    }
    props = {
        "lost": StoryProp(name=lost, model=lost),
        "cover": StoryProp(name=search.cover, model=search.cover),
        "uncovered": StoryProp(name=search.uncovered, model=search.uncovered),
    }
    if not cast.home_speaks:
        props["note"] = StoryProp(name="note", model="note", starts="doorstep")
        steps["return"].moves["note"] = GONE
    return Story(
        title=f"The {treasure.epithet.capitalize()} {lost.capitalize()}",
        opening="But this time, our hero had company.",
        finished_goal="All is well. Go back to the page and see!",
        finished=treasure.closing if cast.home_speaks else UNSEEN_OWNER,
        unfinished=f"As for the {lost}... that is a story for another day.",
        spots={
            name: StorySpot(**getattr(cast, name).model_dump())
            for name in ("home", "doorstep", "hiding")
        },
        props=props,
        steps=steps,
    )


def _learn(cast: Cast, treasure: Treasure) -> StoryStep:
    home, speaks = cast.home.name, cast.home_speaks
    errand = f"Talk to {home}" if speaks else f"Take a close look at {home}"
    note = f"A note: “Lost, one {treasure.epithet} {treasure.model}. Please bring it back here.”"
    return StoryStep(
        actor="reader",
        action="talk",
        spot="home",
        goal=errand,
        prompt=errand,
        says=treasure.plea if speaks else note,
        speaker="home" if speaks else None,
        moves={"cover": "hiding"},
        caption=f"{home.capitalize()} was in trouble."
        if speaks
        else f"Someone had left a note: one {treasure.model}, lost.",
    )
