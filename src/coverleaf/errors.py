"""The error that stands for a user's mistake."""


class InputError(ValueError):
    """A file, option or config is wrong. Commands print the message alone, as one line."""
