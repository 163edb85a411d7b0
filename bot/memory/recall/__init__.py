"""Finding, without a model call, what a character remembers of the matter at hand."""

from .embedding import Embedder
from .local_model import LocalModel
from .recall import Recall

__all__ = ["Embedder", "LocalModel", "Recall"]
