"""`inkwalk make`, when it is given many comics or pages."""

import re
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import inkwalk
from inkwalk.app.commands.terminal import spinning, stderr
from inkwalk.errors import InkwalkError

if TYPE_CHECKING:
    from inkwalk.pipeline.catalogue import Outcome


@dataclass(frozen=True)
class Pages:
    """Runs of pages, from 0."""

    runs: tuple[range, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        runs = []
        for part in "".join(text.lower().split()).replace("all", "1-").split(","):
            found = re.fullmatch(r"(\d{1,9})([-\N{EN DASH}](\d{1,9})?)?", part)
            first = int(found[1]) if found else 0
            last = int(found[3] or sys.maxsize) if found and found[2] else first
            if not 1 <= first <= last:
                raise InkwalkError(f"--page counts from 1, as in 3, 2-9,12 or all; not {text!r}.")
            runs.append(range(first - 1, last))
        return cls(tuple(runs))

    @property
    def only(self) -> int | None:
        return self.runs[0][0] if sum(map(len, self.runs)) == 1 else None

    def __contains__(self, number: object) -> bool:
        return any(number in run for run in self.runs)


def make_many(
    comics: list[Path], output: Path, pages: Pages | None, ray: str | None, choices: dict[str, Any]
) -> None:
    """A line for each page as it ends, then the summary. The status is 1 if anything failed."""
    began, outcomes = time.monotonic(), list["Outcome"]()

    def report(outcome: "Outcome") -> None:
        outcomes.append(outcome)
        if outcome.status == "made":
            stderr.print(f"{_where(outcome)}: made in {outcome.seconds:.0f} s")
        elif outcome.status == "failed":
            stderr.print(f"{_where(outcome)}: failed")

    try:
        first = "Working on the cluster" if ray else "Opening the comics"
        with redirect_stdout(sys.stderr), spinning(first) as status:  # Ray prints its news.
            inkwalk.make_all(
                comics if len(comics) > 1 else comics[0],
                output,
                pages=pages or "all",
                ray=ray,
                progress=lambda progress: status.update(progress.label),
                report=report,
                **choices,
            )
    except KeyboardInterrupt:
        stderr.print("Stopped. The same command goes on from here.")
        raise
    finally:
        if outcomes:
            print(_summary(outcomes, output, time.monotonic() - began))
    if any(outcome.status == "failed" for outcome in outcomes):
        raise SystemExit(1)


def _where(outcome: "Outcome") -> str:
    name = str(outcome.comic).encode(errors="replace").decode()
    return name if outcome.page is None else f"{name}, page {outcome.page + 1}"


def _summary(outcomes: list["Outcome"], output: Path, seconds: float) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    books = len({outcome.book for outcome in outcomes if outcome.status != "failed"})
    lines = [
        f"{counts['made']} made, {counts['skipped']} skipped as done, {counts['failed']} failed,"
        f" in {seconds:.0f} s. {output}: {books} book{'' if books == 1 else 's'}."
    ]
    lines += [f"  {_where(one)}: {one.reason}" for one in outcomes if one.status == "failed"]
    return "\n".join(lines)
