"""The errors that users are meant to see."""


class InkwalkError(Exception):
    """A problem that the user can put right. Its message is one line: the cause and the cure."""


class NewerFormatError(InkwalkError):
    """A book or a hero that a later Inkwalk wrote. It is neither opened nor changed."""

    @classmethod
    def of(cls, what: object) -> "NewerFormatError":
        return cls(f"{what} was made by a newer Inkwalk; upgrade to open or change it.")
