"""What a tool did, apart from speaking."""

from pydantic import ConfigDict

from .base import Noun


class Deed(Noun):
    """Each kind is a subclass. A held reply's deeds are read back as this class, with their fields kept."""

    model_config = ConfigDict(extra="allow")

    kind: str
    words: str = ""
    """What people will read of a model's own words. They are guarded with the reply."""

    @property
    def is_public(self) -> bool:
        return True
