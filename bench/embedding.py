"""The embedding model's files, kept between runs, and a stand-in for the model."""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from bot.cli.settings import Settings

from . import CACHE

MODEL = Settings.model_fields["embedding_model"].default
FOLDER = CACHE / "models"


def model_file(name):
    return json.loads(Path(hf_hub_download(MODEL, name, cache_dir=FOLDER)).read_bytes())


class RandomVectors:
    """Under the real model's name, so that the bot finds nothing to embed again."""

    name, ready = MODEL, True

    def __init__(self):
        self._size = model_file("config.json")["hidden_size"]
        self._chance = np.random.default_rng(0)

    def embed(self, text):
        return self._chance.standard_normal(self._size, np.float32)
