"""The errors that users are meant to see."""

import re

LONGEST_MESSAGE = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class InkwalkError(Exception):
    """A problem that the user can put right. Its message is one line: the cause and the cure."""

    def __str__(self) -> str:
        # Messages quote files, whose text may be of any length or may command the terminal.
        line = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], super().__str__())
        half = LONGEST_MESSAGE // 2 - 1
        return line if len(line) <= LONGEST_MESSAGE else f"{line[:half]}…{line[-half:]}"


class NewerFormatError(InkwalkError):
    """A book or a hero that a later Inkwalk wrote. It is neither opened nor changed."""

    @classmethod
    def of(cls, what: object) -> "NewerFormatError":
        return cls(f"{what} was made by a newer Inkwalk; upgrade to open or change it.")
