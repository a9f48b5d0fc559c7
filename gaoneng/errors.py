"""The error that a user can put right."""


class GaonengError(Exception):
    """A mistake in the input or the set-up. Its one line names the file, cause and remedy."""


class CannotLearn(GaonengError):
    """A method lacks labels or its extra. Where many were asked for, the others go on."""
