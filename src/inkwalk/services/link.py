"""One step's line to its service. Every adapter pays, waits and fails through this."""

import base64
import hashlib
import io
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from filelock import Timeout

from inkwalk.schema.services import HostedStep, Quote
from inkwalk.services.addresses import is_nearby
from inkwalk.services.catalogue import Service
from inkwalk.services.failures import ENDED, NOT_STARTED, Cause, ServiceError, diagnose
from inkwalk.services.keys import holds_key, read_key
from inkwalk.services.ledger import ROUNDING, Ledger, services_folder

if TYPE_CHECKING:
    from inkwalk.services.choices import Services

Inputs = Sequence[str | bytes]
"""All that a result depends on, besides the service, its address and the chosen model."""
THUMBNAIL = (480, 480)
MOST_THUMBNAILS = 4
HEED_EVERY = 0.25
"""Seconds between looks at whether a job is still wanted."""


@dataclass(frozen=True)
class Bill:
    sends: Sequence[str]
    """In plain words, such as "The panel, 800x600 pixels"."""
    dollars: float
    """An estimate that errs high. What costs nothing is not asked about."""
    pictures: Sequence[bytes] = ()
    """Picture files among what is sent, to be shown."""


@dataclass
class Link:
    terms: "Services"
    service: Service
    step: HostedStep
    address: str
    _ledger: Ledger = field(default_factory=lambda: Ledger(services_folder()))
    _batch: Bill | None = None
    _agreed: float = 0.0

    @property
    def key(self) -> str | None:
        key = read_key(self.service.key_variable)
        if key and not (key.isascii() and key.isprintable()):
            raise self.error("unready", cure=f"Copy your key into {self.service.key_variable} anew")
        if key and self.address.startswith("http:") and not self.is_nearby:
            raise self.error("unready", "its key would travel in the clear", "Use an https address")
        return key

    @property
    def is_nearby(self) -> bool:
        """Whether it runs on this machine or its network."""
        return is_nearby(self.address)

    @property
    def timeout(self) -> float:
        return self.terms.timeout

    def model(self, usual: str) -> str:
        return self.terms.models.get(self.step) or usual

    def error(self, cause: Cause, detail: str = "", cure: str = "") -> ServiceError:
        return ServiceError(self.service, self.step, cause, detail, cure)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns any exception into a `ServiceError` that keeps no hold on it: it may hold a key."""
        try:
            yield
        except Exception as error:
            clean = error if isinstance(error, ServiceError) else self.error(*diagnose(error))
            try:
                raise clean from None
            finally:
                clean.__context__ = None

    def once(self, inputs: Inputs, bill: Bill, call: Callable[[], bytes]) -> bytes:
        """The result of one request, from the cache if it can be. `call` must not retry."""
        with self._working_on(inputs) as job:
            if (result := self._ledger.result(job)) is None:
                result = self._start(job, bill, lambda: self._keyless(call()))
                self._ledger.keep(job, result)
            return result

    def job(
        self, inputs: Inputs, bill: Bill, start: Callable[[], str], finish: Callable[[str], bytes]
    ) -> bytes:
        """The same for a long job. The id that `start` returns is stored before `finish` waits."""
        with self._working_on(inputs) as job:
            if (result := self._ledger.result(job)) is not None:
                return result
            if (earlier := self._ledger.open_job(job)) and earlier.id:
                try:
                    return self._finish(job, earlier.id, finish)
                except ServiceError as error:
                    is_lost = error.cause in ("invalid", "refused")
                    if not (is_lost and (self.terms.pay_again or not bill.dollars)):
                        raise
            job_id = self._start(job, bill, lambda: self._keyless(start().encode())).decode()
            self._ledger.started(job, job_id)
            return self._finish(job, job_id, finish)

    @contextmanager
    def batch(self, bill: Bill) -> Iterator[None]:
        """Asks once for all the requests in the block, when the first is about to be sent."""
        self._batch = bill
        try:
            yield
        finally:
            self._batch, self._agreed = None, 0.0

    def allow(self, bill: Bill) -> None:
        """Like `batch`, but for as long as this link lives, and again each time it is used up."""
        self._batch = bill

    def charge(self, bill: Bill) -> None:
        """Agrees and counts what is neither cached nor resumed, such as a stream of speech."""
        self._pay(None, bill, again=False)

    def pause(self, seconds: float) -> None:
        """Sleeps between looks at a job, unless it is no longer wanted."""
        end = time.monotonic() + seconds
        while self.terms.wanted():
            if (left := end - time.monotonic()) <= 0:
                return
            time.sleep(min(left, HEED_EVERY))
        raise self.error("stopped")

    @contextmanager
    def _working_on(self, inputs: Inputs) -> Iterator[str]:
        digest = hashlib.sha256()
        for part in (self.service.name, self.address, self.model(""), *inputs):
            digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
        lock = self._ledger.lock(job := digest.hexdigest())
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                self.pause(HEED_EVERY)
        try:
            yield job
        finally:
            lock.release()

    def _start(self, job: str, bill: Bill, send: Callable[[], bytes]) -> bytes:
        again = bool(bill.dollars and self._ledger.open_job(job))
        if again and not self.terms.pay_again:
            raise self.error("doubt", cure="Look at your account and add --pay-again")
        self._pay(job, bill, again)
        try:
            with self.guarded():
                return send()
        except ServiceError as error:
            if error.cause in NOT_STARTED:
                self._ledger.refund(job)
            elif error.cause in ENDED:
                self._ledger.close(job)
            elif bill.dollars:
                cure = "It may have charged for this; add --pay-again to send it anew"
                raise self.error(error.cause, error.detail, cure) from None
            raise

    def _finish(self, job: str, job_id: str, finish: Callable[[str], bytes]) -> bytes:
        try:
            with self.guarded():
                result = self._keyless(finish(job_id))
        except ServiceError as error:
            if error.cause in ENDED:
                self._ledger.close(job)
                raise
            cure = "Run it again to take up the same job at no more cost"
            if error.cause in ("invalid", "refused"):
                cure += ", add --pay-again to start another"
            raise self.error(error.cause, error.detail, cure) from None
        self._ledger.keep(job, result)
        return result

    def _pay(self, job: str | None, bill: Bill, again: bool) -> None:
        if bill.dollars and (again or bill.dollars > self._agreed + ROUNDING):
            whole = self._batch if self._batch and self._batch.dollars >= bill.dollars else bill
            self._ask(bill if again else whole, again)
        if not self._ledger.charge(self.service.name, bill.dollars, self.terms.cap, job):
            raise self._past_cap(bill)
        self._agreed -= bill.dollars

    def _ask(self, bill: Bill, again: bool) -> None:
        spent, agree = self._ledger.spent(), self.terms.agree
        if spent + bill.dollars > self.terms.cap + ROUNDING:
            raise self._past_cap(bill)
        quote = Quote(
            service=self.service.name,
            title=self.service.title,
            step=self.step,
            host=urlsplit(self.address).netloc,
            sends=list(bill.sends),
            pictures=[_thumbnail(picture) for picture in bill.pictures[:MOST_THUMBNAILS]],
            dollars=bill.dollars,
            spent=spent,
            cap=self.terms.cap,
            again=again,
        )
        if not (agree and agree(quote)):
            cure = "Agree when asked, or with --yes (in Python, `agree=`)"
            raise self.error("declined", f"about {money(bill.dollars)}", cure)
        self._agreed = bill.dollars + (self._agreed if again else 0)

    def _past_cap(self, bill: Bill) -> ServiceError:
        spent, cap = money(self._ledger.spent()), money(self.terms.cap)
        detail = f"it costs about {money(bill.dollars)}; {spent} of this month's {cap} is spent"
        return self.error("cap", detail, "Raise it with --cap")

    def _keyless(self, result: bytes) -> bytes:
        if holds_key(result):
            raise self.error("invalid", "it repeats your key")
        return result


def money(dollars: float) -> str:
    return f"${dollars:.3f}" if 0 < dollars < 0.01 else f"${dollars:.2f}"


def _thumbnail(picture: bytes) -> str:
    from PIL import Image

    image, file = Image.open(io.BytesIO(picture)), io.BytesIO()
    image.thumbnail(THUMBNAIL)
    image.save(file, "WEBP")
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
