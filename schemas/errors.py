"""The root of every error that is the user's to fix."""


class ReviewstreamError(Exception):
    """Names a cause and its remedy. The command line prints it as one line, with no traceback."""
