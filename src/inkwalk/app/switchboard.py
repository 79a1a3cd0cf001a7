"""The page's choice of hosted models, and the questions that their jobs put to the reader."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema.services import Answer, HostedStep, Question, Quote, Settings
from inkwalk.services import ServiceError, Services
from inkwalk.services.catalogue import SERVICES
from inkwalk.services.ledger import services_folder
from inkwalk.services.link import HEED_EVERY

PATIENCE = 600
"""Seconds that a question stays open. Other jobs wait behind it."""
FILE = "settings.json"


class Switchboard:
    def __init__(self) -> None:
        self._open: dict[str, tuple[Question, SimpleQueue[Answer]]] = {}
        self._at_home: defaultdict[str, set[HostedStep]] = defaultdict(set)
        """By book or hero, the steps that the reader has taken back for it."""

    @property
    def settings(self) -> Settings:
        """Nothing is chosen by a file that is missing or damaged."""
        with suppress(FileNotFoundError, ValueError):
            return Settings.model_validate_json((services_folder() / FILE).read_bytes())
        return Settings()

    def save(self, settings: Settings) -> None:
        for name in settings.addresses:
            if not SERVICES[name].own_address:
                raise InkwalkError(f"The page cannot move {name}, as its key would go along.")
        Services(**settings.model_dump())
        write_whole(services_folder() / FILE, settings.model_dump_json().encode())
        self._at_home.clear()

    def services(self, key: str = "", wanted: Callable[[], bool] = lambda: True) -> Services:
        """Those of the settings, with the page's dialog for consent."""

        def agree(quote: Quote) -> bool:
            answer = self._ask(Question(id=secrets.token_hex(8), quote=quote), wanted)
            if answer == "local":
                self._at_home[key].add(quote.step)
            return answer == "yes"

        settings = self.settings
        settings.use = {s: name for s, name in settings.use.items() if s not in self._at_home[key]}
        # The dialog says so when a job may have been paid for before.
        return Services(**settings.model_dump(), agree=agree, pay_again=True, wanted=wanted)

    def run(self, key: str, work: Callable[[Services], None], wanted: Callable[[], bool]) -> None:
        """Where a service fails, the reader chooses: again, on this machine, or not at all."""
        while True:
            try:
                return work(self.services(key, wanted))
            except ServiceError as error:
                if error.step in self._at_home[key]:
                    continue
                problem = f"{error.what}. Finished work is kept."
                if error.cause == "unready":
                    problem += f" {error.cure}, and start Inkwalk again."
                question = Question(id=secrets.token_hex(8), problem=problem)
                answer = "stop" if error.cause == "declined" else self._ask(question, wanted)
                if answer == "stop":
                    raise InkwalkError(problem) from None
                if answer == "local":
                    self._at_home[key].add(error.step)

    def questions(self) -> list[Question]:
        return [question for question, _ in list(self._open.values())]

    def answer(self, question_id: str, answer: Answer) -> None:
        if (waiting := self._open.pop(question_id, None)) is None:
            raise InkwalkError("That question is no longer open, so nothing was sent.")
        waiting[1].put(answer)

    def _ask(self, question: Question, wanted: Callable[[], bool]) -> Answer:
        answers: SimpleQueue[Answer] = SimpleQueue()
        self._open[question.id], deadline = (question, answers), time.monotonic() + PATIENCE
        try:
            while wanted() and time.monotonic() < deadline:
                with suppress(Empty):
                    return answers.get(timeout=HEED_EVERY)
            return "stop"
        finally:
            self._open.pop(question.id, None)
