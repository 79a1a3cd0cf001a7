"""The one error that users are meant to see."""


class InkwalkError(Exception):
    """A problem that the user can put right. Its message is one line: the cause and the cure."""
