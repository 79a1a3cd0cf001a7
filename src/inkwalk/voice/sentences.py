"""A line as clauses, and clauses as the orders that they come to, in the order meant."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from inkwalk.schema.orders import Order
from inkwalk.voice.clauses import TRAVEL, Clause
from inkwalk.voice.lexicon import Chunk
from inkwalk.voice.phrases import FULL_STOP, MARKS, QUESTION

LINKS = ("correction", "before", "after", "then", "and")


@dataclass
class Part:
    chunks: list[Chunk] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    """The marks, and the roles of the words, that join it to the part before."""
    is_question: bool = False


def parts_of(chunks: Sequence[Chunk]) -> list[Part]:
    parts = [Part()]
    for chunk in chunks:
        mark = chunk.words[0] if chunk.words[0] in MARKS else None
        link = mark or next((role for role in LINKS if chunk.can_be(role)), None)
        if link is None:
            parts[-1].chunks.append(chunk)
            continue
        if parts[-1].chunks:
            parts[-1].is_question = link == QUESTION
            parts.append(Part())
        parts[-1].links.add(FULL_STOP if link == QUESTION else link)
    return [part for part in parts if part.chunks]


def orders_of(read: Sequence[tuple[Part, Clause]]) -> list[Order]:
    groups: list[list[Order]] = []
    links: set[str] = set()
    spare: dict[str, object] = {}
    waiting: list[Order] = []
    is_all_read = all(one.kind in ("order", "empty") and not part.is_question for part, one in read)
    for index, (part, clause) in enumerate(read):
        links |= part.links
        orders = [
            one.model_copy(update=spare | one.model_dump(exclude_defaults=True))
            for one in clause.orders
        ]
        # "Over there!" is an order. "It is over, there" is not.
        is_place = "target" in clause.spare and not clause.negated and is_all_read
        is_next = "then" in links and (is_place or _acts_later(read[index:]))
        if clause.spare and groups and not is_next and not clause.negated:
            groups[-1][-1] = groups[-1][-1].model_copy(update=clause.spare)
        elif is_place and not _acts_later(read[index:]):
            orders = [Order(action="go", **clause.spare)]
        elif not clause.negated:
            spare |= clause.spare
        if not orders:
            continue
        if groups and orders == [Order(action="back_up")] and len(part.chunks[0].words) == 1:
            orders = _and_back(groups[-1][-1], orders)
        opens = not groups or bool(links & {FULL_STOP, "then"})
        if "correction" in links and groups:
            groups.pop()
        if "before" in links and opens and _acts_later(read[index + 1 :]):
            waiting = orders
        elif "after" in links and groups and not (opens and _acts_later(read[index + 1 :])):
            groups.insert(-1, orders)
        elif not groups or orders != groups[-1] or links & {"and", "then"}:
            groups += filter(None, (orders, waiting))
            waiting = []
        links, spare = set(), {}
    return settled([order for group in groups for order in group])


def _acts_later(read: Sequence[tuple[Part, Clause]]) -> bool:
    return any(clause.orders for _, clause in read)


def _and_back(last: Order, orders: list[Order]) -> list[Order]:
    return [Order(action="come")] if last.target else orders


def settled(orders: Sequence[Order]) -> list[Order]:
    """One way of putting each thing: "run to me" is to come fast, and "go and sit" is to sit."""
    plain = []
    for index, order in enumerate(orders):
        change: dict[str, object] = {}
        if order.action in TRAVEL and order.target == "reader":
            pace = {"run": "fast", "walk": "slow"}.get(order.action)
            change = {"action": "come", "target": None, "speed": order.speed or pace}
        elif order.action == "come" and order.target:
            change = {"action": "go"}
        elif order.action == "fetch" and order.target == "reader":
            change = {"target": None}
        elif order.action == "go" and not order.target:
            if index + 1 < len(orders):
                continue
            change = {"target": "there"}
        plain.append(order.model_copy(update=change))
    return plain
