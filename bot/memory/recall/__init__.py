"""Finding, without a model call, what a character remembers of the matter at hand."""

from .embedding import Embedder
from .local_model import DEFAULT_MODEL, LocalModel
from .recall import Recall

__all__ = ["DEFAULT_MODEL", "Embedder", "LocalModel", "Recall"]
