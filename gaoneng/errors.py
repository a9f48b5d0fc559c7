"""The errors that a user can put right."""


class GaonengError(Exception):
    """A mistake in the input or the set-up. Its one line names the file, cause and remedy."""


class CannotLearn(GaonengError):
    """A method lacks labels or its extra. Where many were asked for, the others go on."""


class Missing(GaonengError):
    """There is no such video, clip, job or file."""


class NothingToCut(GaonengError):
    """A video has no clips. Where there are several videos, the others go on."""


class WouldReplace(GaonengError):
    """Going on would replace a video file that the library holds, so the user must say so."""


class QueueFull(GaonengError):
    """Too many jobs are waiting to take another."""
