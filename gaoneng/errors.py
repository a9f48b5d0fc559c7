"""The error that a user can put right."""


class GaonengError(Exception):
    """A mistake in the input or the set-up. Its one line names the file, cause and remedy."""
