"""The one error that blames the input rather than the program."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line: the cause and the fix."""
