"""The exception for anything that the user can put right."""


class UserError(ValueError):
    """Bad flags, data or folders. The message says what to do; commands exit with status 2."""
