"""The exceptions for anything that the user can put right."""


class UserError(ValueError):
    """Bad flags, data or folders. The message says what to do; commands exit with status 2."""


class NotFound(UserError):
    """What was named, such as a label or a run, isn't there or is no longer."""


class Conflict(UserError):
    """Nothing was done, because things are no longer as the caller last saw them."""


class NotSaved(UserError):
    """A change couldn't be written. What was stored before is as it was."""
