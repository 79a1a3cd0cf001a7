"""Compiles a story's steps into the graph of states that the player follows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from inkwalk.errors import InkwalkError
from inkwalk.schema import Edge, Graph, Line, Prop, PropState, State
from inkwalk.story.source import GONE, HANDS, Story, StoryStep

READER_ACTIONS = ("talk", "take", "give")
MAX_STATES = 4096
"""Twelve steps that can be done in any order."""


@dataclass(frozen=True)
class Situation:
    done: frozenset[str]
    whereabouts: frozenset[tuple[str, str]]

    def after(self, name: str, step: StoryStep) -> "Situation":
        return Situation(self.done | {name}, _present(dict(self.whereabouts) | step.moves))


def _present(whereabouts: dict[str, str]) -> frozenset[tuple[str, str]]:
    return frozenset(pair for pair in whereabouts.items() if pair[1] != GONE)


def compile_story(
    story: Story, prop_files: Mapping[str, str], hero_actions: Collection[str]
) -> Graph:
    """Every state that can be reached. Refuses a story that cannot be finished."""
    _check_names(story, hero_actions)
    start = Situation(frozenset(), _present({name: p.starts for name, p in story.props.items()}))
    names, waiting = {start: "start"}, [start]
    states = {}
    for situation in waiting:
        edges = []
        for name, step in story.steps.items():
            if name in situation.done or not situation.done.issuperset(step.needs):
                continue
            result = situation.after(name, step)
            if result not in names:
                names[result] = f"{len(names)}-after-{name}"
                waiting.append(result)
            edges.append(_edge(name, step, names[result]))
        if len(names) > MAX_STATES:
            raise InkwalkError(
                f"The story has over {MAX_STATES} states; give more of its steps `needs`."
            )
        if not edges and (stuck := story.steps.keys() - situation.done):
            raise InkwalkError(
                f"The steps {', '.join(sorted(stuck))} wait on one another; change their `needs`."
            )
        states[names[situation]] = _state(story, situation, edges)
    props = {
        name: Prop(name=prop.name, file=prop_files[name]) for name, prop in story.props.items()
    }
    return Graph(
        title=story.title,
        opening=story.opening,
        start="start",
        states=states,
        spots=story.spots,
        props=props,
    )


def _edge(name: str, step: StoryStep, to: str) -> Edge:
    return Edge(
        step=name,
        actor=step.actor,
        action=step.action,
        spot=step.spot,
        prompt=step.prompt,
        says=Line(spot=step.speaker, text=step.says) if step.says else None,
        caption=step.caption,
        to=to,
    )


def _state(story: Story, situation: Situation, edges: list[Edge]) -> State:
    return State(
        goal=story.steps[edges[0].step].goal if edges else story.finished_goal,
        marker=edges[0].spot if edges else None,
        props=[
            PropState(prop=prop, position=None if where == HANDS else story.spots[where].position)
            for prop, where in sorted(situation.whereabouts)
        ],
        edges=edges,
        closing=story.unfinished if edges else story.finished,
    )


def _check_names(story: Story, hero_actions: Collection[str]) -> None:
    if not story.steps:
        raise InkwalkError("The story has no steps; add one under [steps].")
    places = [*story.spots, HANDS, GONE]
    for name, prop in story.props.items():
        _require(f"props.{name}", "place", [prop.starts], places)
    for name, step in story.steps.items():
        user = f"steps.{name}"
        _require(user, "step", step.needs, story.steps)
        _require(user, "spot", [step.spot, step.speaker or step.spot], story.spots)
        _require(user, "prop", step.moves, story.props)
        _require(user, "place", step.moves.values(), places)
        _require(
            user, "action", [step.action], hero_actions if step.actor == "hero" else READER_ACTIONS
        )


def _require(user: str, kind: str, used: Collection[str], known: Collection[str]) -> None:
    if unknown := sorted(set(used) - set(known)):
        raise InkwalkError(
            f"The story's [{user}] names the unknown {kind} {unknown[0]!r}; "
            f"use one of {', '.join(known)}."
        )
