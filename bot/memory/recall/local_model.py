"""The embedding model: fetched once from Hugging Face, and run on this machine."""

import atexit
import logging
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .embedding import Floats

if TYPE_CHECKING:
    from fastembed import TextEmbedding

log = logging.getLogger(__name__)

RETRY_AFTER = (60, 300, 1800, 3600)
"""Seconds. The last is repeated."""
_QUIET = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
# A process aborts if it ends while a daemon thread is inside ONNX Runtime. So the exit waits for it to leave.
_in_runtime = threading.Lock()
atexit.register(_in_runtime.acquire, timeout=20)


class LocalModel:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        self._model: TextEmbedding | None = None
        # The libraries read these as they are imported. ONNX Runtime would otherwise report to Microsoft.
        os.environ.update(_QUIET)

    @property
    def ready(self) -> bool:
        return self._model is not None

    def start(self) -> threading.Thread:
        return self._load_in(0, failures=0)

    def is_at_hand(self) -> bool:
        """Whether it loads with no download. Blocks."""
        with suppress(Exception):
            return bool(_open(self.name, self._folder, download=False))
        return False

    def embed(self, text: str) -> Floats:
        assert self._model, "callers ask whether it is ready"
        # Alone, since a quantized model's vectors vary with the rest of the batch.
        [vector] = self._model.embed([text], batch_size=1)
        return np.asarray(vector, np.float32)

    def _load_in(self, seconds: float, failures: int) -> threading.Thread:
        loading = threading.Timer(seconds, self._load, [failures])
        loading.daemon = True  # So that a slow download never holds up the shutdown.
        loading.start()
        return loading

    def _load(self, failures: int) -> None:
        try:
            self._model = _open(self.name, self._folder)
        except Exception as error:
            wait = RETRY_AFTER[min(failures, len(RETRY_AFTER) - 1)]
            log.warning(
                "The embedding model %s could not be loaded (%s), so recall goes by words alone. "
                "The next try is in %d s. Check SOIREE_EMBEDDING_MODEL, and that this machine reaches Hugging Face.",
                self.name,
                type(error).__name__,
                wait,
            )
            self._load_in(wait, failures + 1)
        else:
            log.info("Recall now goes by meaning too, with %s.", self.name)


def _open(name: str, folder: Path, *, download: bool = True) -> "TextEmbedding":
    # These take most of a second and 100 MB to import.
    with _in_runtime:
        import onnxruntime
        from fastembed import TextEmbedding
        from huggingface_hub import snapshot_download

        onnxruntime.disable_telemetry_events()
    repository, files = _source(name)

    def opened(*, offline: bool) -> TextEmbedding:
        # Left to itself, fastembed falls back on another host for some of its models.
        path = snapshot_download(repository, cache_dir=folder, allow_patterns=files, local_files_only=offline)
        with _in_runtime:
            model = TextEmbedding(name, cache_dir=str(folder), specific_model_path=path, threads=1, cuda=False)
            list(model.embed([name]))
        return model

    with suppress(Exception):  # It is not here yet, or only in part.
        return opened(offline=True)
    return opened(offline=not download)


def _source(name: str) -> tuple[str, list[str]]:
    """A model that fastembed does not list is taken to be laid out as the default is."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    for listed in TextEmbedding.list_supported_models():
        if listed["model"].lower() == name.lower():
            return listed["sources"]["hf"], ["*.json", listed["model_file"], *listed["additional_files"]]
    # The size is only for fastembed's own listing.
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, True, ModelSource(hf=name), dim=384, model_file="onnx/model_quantized.onnx"
    )
    return _source(name)
