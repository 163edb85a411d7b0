"""Another Salon whose story a scene carries on."""

from .base import Noun


class Source(Noun):
    salon_id: int
    through: int
    """Nothing said there after this line belongs to the scene."""
    merged: bool
    """It ran beside the scene. Otherwise it is the scene's own earlier part."""
    shared: bool
    """Whoever can read the scene could read that Salon too."""
