"""Score the understanding of typed orders, by the parser and by a published book's phrase table.

Usage: python -m benchmarks.orders [LINES.tsv] [--no-model]
"""

import argparse
import json
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.schema.orders import Nameable, Order, Surroundings, Understanding
from inkwalk.voice.table import compile_table
from inkwalk.voice.understand import Means, understand

LINES = Path(__file__).with_suffix(".tsv")
NOT_AN_ORDER = "-"
PORTABLE = ("ball", "stick", "disc", "key")
FIXED = ("tree", "cabin", "door", "woodpile", "toadstools", "fence", "bench", "pond", "lamb")
YARD = Surroundings(
    hero="Biscuit",
    clips=list(QUADRUPED_ACTIONS),
    things=[Nameable(key=one, names=[one], portable=one in PORTABLE) for one in PORTABLE + FIXED],
)

PLAYER = Path(__file__).parents[1] / "player"
LOOK_UP = """
import { json } from "node:stream/consumers";
import { runnerImport } from "vite";
const { module } = await runnerImport("./src/game/voice/lookup.ts");
const { table, surroundings, lines } = await json(process.stdin);
const lookup = new module.Lookup(table);
console.log(JSON.stringify(lines.map((line) => lookup.read(line, surroundings))));
"""

Case = tuple[str, str]


def load_cases(file: Path = LINES) -> list[Case]:
    rows = [row.split("\t") for row in file.read_text().splitlines() if not row.startswith("#")]
    return [(line, answer) for line, answer in rows]


def looked_up(lines: Sequence[str], surroundings: Surroundings = YARD) -> list[Understanding]:
    """By the player's own code, under Node."""
    models = {"table": compile_table(surroundings), "surroundings": surroundings}
    given = {name: model.model_dump(mode="json") for name, model in models.items()}
    answers = subprocess.check_output(
        ["node", "--input-type=module", "--eval", LOOK_UP],
        input=json.dumps(given | {"lines": lines}).encode(),
        cwd=PLAYER,
    )
    return [Understanding(**answer) for answer in json.loads(answers)]


def notation(understood: Understanding) -> str:
    def of(order: Order) -> str:
        target, times = order.target and f"@{order.target}", order.times > 1 and f"x{order.times}"
        seconds = order.seconds and f"{order.seconds:g}s"
        return " ".join(filter(None, (order.action, target, times, seconds, order.speed)))

    parts = [*map(of, understood.orders), *(f"!{action}" for action in understood.forbidden)]
    return "; ".join(parts) or NOT_AN_ORDER


def is_right(understood: Understanding, answer: str) -> bool:
    """Every order, in its place, with its target, count and speed."""
    return notation(understood) in answer.split(" | ")


def report(
    title: str, cases: Sequence[Case], results: Sequence[Understanding], is_brief: bool = False
) -> None:
    pairs = list(zip(cases, results, strict=True))
    wrong = [(case, got) for case, got in pairs if not is_right(got, case[1])]
    for (line, answer), got in [] if is_brief else wrong:
        heard = "" if got.heard == line else f" heard as {got.heard!r}"
        print(f"  {line!r}{heard}: {notation(got)}, not {answer}")
    others = [bool(got.orders) for (_, answer), got in pairs if answer == NOT_AN_ORDER]
    mistaken = sum(bool(got.orders) and answer != NOT_AN_ORDER for (_, answer), got in wrong)
    print(
        f"{title}: {len(cases) - len(wrong)} of {len(cases)} right"
        f" ({1 - len(wrong) / len(cases):.1%}); {sum(others)} of {len(others)} non-orders acted on;"
        f" {mistaken} orders done otherwise",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="?", type=Path, default=LINES)
    parser.add_argument("--no-model", action="store_true", help="Leave out the sentence model.")
    arguments = parser.parse_args()
    cases = load_cases(arguments.lines)
    report("The phrase table", cases, looked_up([line for line, _ in cases]))
    for paraphrases in (False,) if arguments.no_model else (False, True):
        started = time.process_time()
        results = [understand(line, YARD, Means(paraphrases=paraphrases)) for line, _ in cases]
        report("With the sentence model" if paraphrases else "With no model", cases, results)
        print(
            f"  {1000 * (time.process_time() - started) / len(cases):.0f} ms a line, with loading"
        )


if __name__ == "__main__":
    main()
