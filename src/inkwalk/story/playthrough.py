"""Follows a snapshot through the graph, and makes the snapshot of a perfect game."""

from dataclasses import dataclass

from inkwalk.errors import InkwalkError
from inkwalk.schema import Deed, Edge, Graph, Snapshot, Stance, State


@dataclass(frozen=True)
class Moment:
    deed: Deed
    edge: Edge | None
    """None for a trick."""
    before: State
    after: State


def replay(graph: Graph, snapshot: Snapshot) -> list[Moment]:
    mismatch = InkwalkError("That playthrough is of another quest; step into the panel again.")
    moments, here = [], graph.start
    for deed in snapshot.deeds:
        before, edge = graph.states[here], None
        if deed.kind == "step":
            edge = next((edge for edge in before.edges if edge.step == deed.name), None)
            if edge is None:
                raise mismatch
            here = edge.to
        moments.append(Moment(deed, edge, before, graph.states[here]))
    if here != snapshot.state:
        raise mismatch
    return moments


def best_playthrough(graph: Graph) -> Snapshot:
    """Every step done, with reader and hero standing where each is meant to be done from."""
    deeds, here = [], graph.start
    while edges := graph.states[here].edges:
        stance = Stance(position=graph.spots[edges[0].spot].stand)
        deeds.append(Deed(kind="step", name=edges[0].step, reader=stance, hero=stance))
        here = edges[0].to
    return Snapshot(state=here, reader=stance, hero=stance, hero_action="idle", deeds=deeds)
