"""Errors that people can act on."""


class SoireeError(Exception):
    """Its text is shown as it is to whoever asked, so it names the cause and says what to do next."""


class NotAllowed(SoireeError):
    """The person lacks the role."""


class BrokenFile(SoireeError):
    """A card, vault file or settings file cannot be read."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"`{file}`: {cause}")
        self.file, self.cause = file, cause
