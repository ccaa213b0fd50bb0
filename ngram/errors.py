"""The one exception that users see."""


class NgramError(Exception):
    """Bad input. The message says what is wrong and what to do."""
