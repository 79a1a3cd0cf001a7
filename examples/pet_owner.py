"""Turns a photo of a pet into a hero, films it doing a trick, and puts it on a web page."""

import argparse
from pathlib import Path

import inkwalk

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("photo", type=Path)
parser.add_argument("folder", type=Path)
parser.add_argument("--name", default="Pip")
parser.add_argument("--say", default="Roll over!", help="an order, in your own words")
given = parser.parse_args()

understood = inkwalk.order(given.say, hero=given.name)
hero = given.folder / "hero.glb"
made = inkwalk.make_hero(given.photo, hero, name=given.name)
print(f"{given.name} knows {len(made.hero.clips)} actions.", *made.notes, sep="\n")

tricks = [order.action for order in understood.orders if order.action in made.hero.clips]
print(*inkwalk.render(hero, given.folder, action=tricks[0] if tricks else None), sep="\n")
print(inkwalk.embed(hero, given.folder / "page"))
print(f"Play fetch: inkwalk play {hero}")
