"""Text to orders: by grammar, then by sound, then by meaning, and last by a chosen interpreter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inkwalk.errors import InkwalkError
from inkwalk.schema.orders import MAX_CHARACTERS, MAX_ORDERS, Order, Surroundings, Understanding
from inkwalk.voice.clauses import Clause, read_clause
from inkwalk.voice.lexicon import ACTION_ROLES, NAMES, Chunk, Lexicon
from inkwalk.voice.mishearing import mend
from inkwalk.voice.phrases import FULL_STOP, PAUSE, VOCABULARY, expand, words_of
from inkwalk.voice.seams import Interpreter, Menu
from inkwalk.voice.sentences import Part, orders_of, parts_of

MOST_MENDED = 4
"""A line with more clauses than this that cannot be read is talk, and is not guessed at."""


@dataclass(frozen=True)
class Means:
    is_spoken: bool = False
    paraphrases: bool = True
    """Whether the sentence model is asked."""
    downloads: bool = True
    """Whether it is asked even if it must first be downloaded."""
    interpreter: Interpreter | None = None


def understand(text: str, surroundings: Surroundings, means: Means) -> Understanding:
    if len(text) > MAX_CHARACTERS and not means.is_spoken:
        raise InkwalkError(
            f"That is past the limit of {MAX_CHARACTERS} characters. Say it shorter."
        )
    lexicon = Lexicon(surroundings)
    chunks = lexicon.chunks(words_of(text))
    read, notes = _read(parts_of(chunks), lexicon, means)
    orders = orders_of(read) or _said_alone(read)
    # One order among several clauses of nonsense was most likely misheard.
    if sum(clause.kind == "unread" for _, clause in read) > max(1, len(orders)):
        orders = []
    forbidden = [action for _, clause in read for action in clause.forbidden]
    unread = [clause for _, clause in read if clause.kind == "unread"]
    missing = [clause.missing for _, clause in read if clause.missing]
    is_stuck = unread or missing or (not orders and any(one.kind == "statement" for _, one in read))
    if means.interpreter and is_stuck:
        menu = _menu(lexicon)
        answer = means.interpreter(text, menu)
        if answer and all(_is_on(menu, one) and one.action not in forbidden for one in answer):
            orders, unread, missing = list(answer), [], []
    if missing:
        return Understanding(heard=text, orders=[], note=f"There is no {missing[0]} here.")
    if refusal := objection(orders, lexicon):
        return Understanding(heard=text, orders=[], note=refusal)
    if orders and (skipped := [one for one in unread if len(one.chunks) > 1]):
        words = " ".join(word for chunk in skipped[0].chunks for word in chunk.words)
        notes.append(f'"{words}" was not understood.')
    note = " ".join(dict.fromkeys(notes))
    return Understanding(heard=text, orders=orders, forbidden=forbidden, note=note)


def is_plain_order(text: str, lexicon: Lexicon) -> bool:
    """Whether the grammar alone accounts for every word, and finds something to do or not do."""
    parts = parts_of(lexicon.chunks(words_of(text)))
    read = [(part, read_clause(part.chunks, lexicon)) for part in parts]
    clauses = [clause for _, clause in read]
    if any(one.kind not in ("order", "empty") or one.is_loose or one.missing for one in clauses):
        return False
    return any(one.kind == "order" for one in clauses) or bool(_said_alone(read))


def _read(
    parts: Sequence[Part], lexicon: Lexicon, means: Means
) -> tuple[list[tuple[Part, Clause]], list[str]]:
    read: list[tuple[Part, Clause]] = []
    notes: list[str] = []
    is_addressed = any(all(one.can_be("name") for one in part.chunks) for part in parts)
    guesses = 0
    for part in parts:
        last = read[-1][1] if read else Clause([])
        if last.kind == "statement" and _runs_on(last, part):
            read.append((part, Clause(part.chunks, "statement")))
            continue
        carried = bool(last.forbidden) and part.links == {"and"}
        clause = read_clause(part.chunks, lexicon, carried)
        if clause.kind == "unread":
            clause = _after_a_name(clause, lexicon) or clause
        is_doubtful = clause.kind in ("unread", "statement") or clause.missing
        if is_doubtful and not clause.negated and (guesses := guesses + 1) <= MOST_MENDED:
            is_meant = is_addressed or (last.kind == "order" and "then" in part.links)
            is_meant |= means.is_spoken and part.chunks[0].can_be("name")
            clause = mend(clause, lexicon, means.is_spoken, is_meant) or clause
            if means.paraphrases and _may_be_a_command(part, clause, len(parts)):
                from inkwalk.voice.paraphrase import is_at_hand, paraphrased

                try:
                    if means.downloads or is_at_hand():
                        clause = paraphrased(clause, lexicon) or clause
                except InkwalkError as error:
                    notes.append(str(error))
                    means = replace(means, paraphrases=False)
        read.append((part, clause))
    return read, notes


def _runs_on(statement: Clause, part: Part) -> bool:
    """As "I like to run, jump and dance" does, and "It is cold, come here" does not."""
    if FULL_STOP in part.links or any(chunk.can_be("name", "filler") for chunk in part.chunks):
        return False
    end = statement.chunks[-1]
    is_open = end.can_be(*ACTION_ROLES) or end.words[0] in ("said", "says", "to")
    return is_open or PAUSE not in part.links or "and" in part.links


def _after_a_name(clause: Clause, lexicon: Lexicon) -> Clause | None:
    """Reads "Rex sit", but not "dogs bark", whatever the hero is called."""
    at = next((at for at, one in enumerate(clause.chunks) if not one.can_be("filler")), 0)
    first, *rest = clause.chunks[at:]
    if first.roles or first.words[0].endswith(("s", "ed", "ing")) or not rest:
        return None
    # "Heat wave" and "rain dance" have the same shape, so a known name rules strangers out.
    if lexicon.hero and len(rest) == 1 and len(rest[0].words) == 1:
        return None
    read = read_clause(rest, lexicon)
    is_plain = read.kind == "order" and not read.is_loose and not rest[0].can_be("padding", "light")
    return read if is_plain else None


def _may_be_a_command(part: Part, clause: Clause, parts: int) -> bool:
    """A command begins with its verb. One strange word among other clauses is a name."""
    content = [chunk for chunk in clause.chunks if not chunk.can_be("filler", "name", "lead")]
    if clause.kind != "unread" or not content or (parts > 1 and len(content) == 1):
        return False
    is_request = not part.is_question or clause.chunks[0].can_be("filler", "lead")
    first = content[0]
    return is_request and not first.can_be("padding", "count", "thing") and not first.inflected


def _said_alone(read: Sequence[tuple[Part, Clause]]) -> list[Order]:
    """Such as "No!", "Here, boy" or "Faster!", which mean less in a longer line."""
    chunks: list[Chunk] = [chunk for part, _ in read for chunk in part.chunks]
    marked = [one for one in chunks if one.can_be("alone", "speed", "more")]
    if not marked or not all(one in marked or one.can_be("filler", "name") for one in chunks):
        return []
    if any(part.is_question for part, _ in read):
        return []
    roles = {role: meaning for one in marked for role, meaning in one.roles.items()}
    spare = {key: value for _, clause in read for key, value in clause.spare.items()}
    return [Order(action=roles.get("alone", "again"), **spare)]


def objection(orders: Sequence[Order], lexicon: Lexicon) -> str:
    """Why these cannot be carried out, if they cannot."""
    fixed = {
        thing.key: thing.names[0] for thing in lexicon.things if thing.names and not thing.portable
    }
    hero = lexicon.title
    if len(orders) > MAX_ORDERS:
        return f"{hero} can remember only {MAX_ORDERS} orders at once."
    for order in orders:
        if order.action not in lexicon.actions:
            return f"{hero} does not know how to {order.action.replace('_', ' ')}."
        if order.action == "fetch" and order.target in fixed:
            return f"{hero} cannot carry that."
    return ""


def _menu(lexicon: Lexicon) -> Menu:
    def gloss(patterns: Sequence[str]) -> str:
        return ", ".join(expand(pattern)[0].rstrip(" _*") for pattern in patterns[:3])

    patterns = NAMES | VOCABULARY["orders"]
    targets = {name: gloss(phrases) for name, phrases in VOCABULARY["targets"].items()}
    return Menu(
        hero=lexicon.hero,
        actions={action: gloss(patterns.get(action, [])) for action in lexicon.actions},
        targets=targets | {thing.key: ", ".join(thing.names) for thing in lexicon.things},
    )


def _is_on(menu: Menu, order: Order) -> bool:
    return order.action in menu.actions and order.target in (None, *menu.targets)
