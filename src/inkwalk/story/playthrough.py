"""Follows a snapshot through the graph, and makes the snapshot of a perfect game."""

from collections import deque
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


def best_playthrough(graph: Graph, ending: str | None = None) -> Snapshot:
    """The most that can be done on the way to an ending, or else to the best one.

    Reader and hero stand where each step is meant to be done from.
    """
    if ending is None:
        ending = next((name for name, outcome in graph.endings.items() if outcome.best), None)
    elif ending not in graph.endings:
        known = ", ".join(graph.endings)
        raise InkwalkError(f"This story has no ending {ending!r}. Choose one of: {known}.")
    routes = _routes(graph)
    earning = [state for state in routes if ending in (None, graph.states[state].ending)]
    state = max(earning, key=lambda name: (not graph.states[name].marker, len(routes[name])))
    deeds, stance = [], Stance(position=(0, 0, -2))
    for edge in routes[state]:
        if edge.spot != "hero":
            stance = Stance(position=graph.spots[edge.spot].stand)
        deeds.append(Deed(kind="step", name=edge.step, reader=stance, hero=stance))
    return Snapshot(state=state, reader=stance, hero=stance, hero_action="idle", deeds=deeds)


def _routes(graph: Graph) -> dict[str, list[Edge]]:
    """A shortest way to each state."""
    routes: dict[str, list[Edge]] = {graph.start: []}
    waiting = deque([graph.start])
    while waiting:
        here = waiting.popleft()
        for edge in graph.states[here].edges:
            if edge.to not in routes:
                routes[edge.to] = [*routes[here], edge]
                waiting.append(edge.to)
    return routes
