"""For playing a scene twice, with other secrets."""

import re
import zlib

import numpy as np

# Secrets draw on the public words, so that a shared index or statistic would show.
WORDS = ["anchor", "barrel", "candle", "cellar", "garden", "kettle", "ladder", "marble", "needle", "saddle"]


class Hashing:
    name, ready = "hashing", True

    def embed(self, text):
        return np.random.default_rng(zlib.crc32(text.encode())).standard_normal(64, np.float32)


def echo(call):
    """The least discreet clerk: all that it was shown goes into all that it writes."""
    said = " ".join(re.findall(r"#\w+|" + "|".join(WORDS), call.text))[-240:] or "nothing"
    return {"summary": said, "place": said[-30:], "notes": [{"about": "Kit", "text": said}]}


def secret_of(hidden, words=WORDS):
    return f"#{hidden.randrange(10**6):06} {hidden.choice(words)}"


async def twice(play, folders, seed):
    """What `play` gives for one scene, with one set of secrets and with another."""
    return [await play(folders.mktemp(secrets), seed, secrets_seed=secrets) for secrets in ("one", "other")]
