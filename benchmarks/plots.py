"""Prints the story of each book that is named, to be read, and counts the plots among them."""

import sys
from collections import Counter
from pathlib import Path

import inkwalk
from inkwalk.schema import Graph, Premise
from inkwalk.story.playthrough import best_playthrough, replay


def transcript(graph: Graph, premise: Premise) -> str:
    lines = [f"{graph.title} ({premise.plot}): {premise.trouble}"]
    for moment in replay(graph, best_playthrough(graph)):
        said = f" “{moment.edge.says.text}”" if moment.edge and moment.edge.says else ""
        lines.append(f"  - {moment.before.goal}{said}")
    lines += [
        f"  {outcome.title}: {' / '.join(shot.caption for shot in outcome.shots)}"
        for outcome in graph.endings.values()
    ]
    return "\n".join(lines)


def main() -> None:
    ways = {folder: inkwalk.load_book(Path(folder)).adventure for folder in sys.argv[1:]}
    for folder, way in ways.items():
        print(folder, transcript(way.graph, way.premise), sep="\n", end="\n\n")
    print(dict(Counter(way.premise.plot for way in ways.values())))


if __name__ == "__main__":
    main()
