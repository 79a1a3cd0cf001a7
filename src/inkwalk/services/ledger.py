"""What has been spent, which jobs are under way, and their results: shared by every process."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError

TABLE = """CREATE TABLE IF NOT EXISTS charges (
    month TEXT, service TEXT, dollars REAL, open_job TEXT UNIQUE, job_id TEXT
)"""
ROUNDING = 1e-9


def services_folder() -> Path:
    return Path(os.environ.get("INKWALK_SERVICES") or user_data_path("inkwalk") / "services")


@dataclass(frozen=True)
class OpenJob:
    id: str | None
    """None where it was sent and no answer was seen."""


@dataclass(frozen=True)
class Ledger:
    """A job is known by the digest of its input."""

    folder: Path

    def spent(self) -> float:
        if not (self.folder / "ledger.sqlite").exists():
            return 0.0
        with self._writing() as ledger:
            return _spent(ledger)

    def charge(self, service: str, dollars: float, cap: float, job: str | None = None) -> bool:
        """Counts the money before it is spent, and opens the job; or does neither, past the cap."""
        with self._writing() as ledger:
            if dollars and _spent(ledger) + dollars > cap + ROUNDING:
                return False
            ledger.execute("UPDATE charges SET open_job = NULL WHERE open_job = ?", (job,))
            row = _month(), service, dollars, job
            ledger.execute("INSERT INTO charges VALUES (?, ?, ?, ?, NULL)", row)
            return True

    def open_job(self, job: str) -> OpenJob | None:
        with self._writing() as ledger:
            row = ledger.execute("SELECT job_id FROM charges WHERE open_job = ?", (job,)).fetchone()
        return OpenJob(row[0]) if row else None

    def started(self, job: str, job_id: str) -> None:
        with self._writing() as ledger:
            ledger.execute("UPDATE charges SET job_id = ? WHERE open_job = ?", (job_id, job))

    def close(self, job: str) -> None:
        with self._writing() as ledger:
            ledger.execute("UPDATE charges SET open_job = NULL WHERE open_job = ?", (job,))

    def refund(self, job: str) -> None:
        with self._writing() as ledger:
            ledger.execute("DELETE FROM charges WHERE open_job = ?", (job,))

    def result(self, job: str) -> bytes | None:
        path = self.folder / "results" / job
        return path.read_bytes() if path.is_file() else None

    def keep(self, job: str, result: bytes) -> None:
        write_whole(self.folder / "results" / job, result)
        self.close(job)

    def lock(self, job: str) -> BaseFileLock:
        """Held while a job is worked on. The system frees it when its process dies."""
        return FileLock(self.folder / "locks" / job)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / "ledger.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=60)) as ledger, ledger:
                ledger.execute("BEGIN IMMEDIATE")
                ledger.execute(TABLE)
                yield ledger
        except sqlite3.Error as error:
            raise InkwalkError(
                f"The record of spending, {path}, cannot be used ({error}), so nothing is sent."
                " Mend it, or move it away to start the count again."
            ) from error


def _month() -> str:
    return f"{datetime.now(UTC):%Y-%m}"


def _spent(ledger: sqlite3.Connection) -> float:
    total = ledger.execute("SELECT TOTAL(dollars) FROM charges WHERE month = ?", (_month(),))
    return float(total.fetchone()[0])
