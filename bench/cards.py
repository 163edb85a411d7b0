"""Character cards to import, each as a file's name and content."""

import base64
import io
import json
import math
from random import Random

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from .prose import Prose


def sheet(name):
    prose = Prose(name)
    return {"description": prose.text(300), "personality": prose.text(60)}


def json_card(name):
    card = {"spec": "chara_card_v2", "spec_version": "2.0", "data": {"name": name, **sheet(name)}}
    return f"{name}.json", json.dumps(card).encode()


def png_card(name, size):
    """Of about `size` bytes. Its portrait is noise, which does not compress."""
    side = math.isqrt(size // 3)
    chunks, file = PngInfo(), io.BytesIO()
    chunks.add_text("chara", base64.b64encode(json_card(name)[1]).decode())
    Image.frombytes("RGB", (side, side), Random(0).randbytes(3 * side * side)).save(file, "PNG", pnginfo=chunks)
    return f"{name}.png", file.getvalue()
