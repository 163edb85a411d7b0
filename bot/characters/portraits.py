"""Pictures: a character's portrait, and what players attach."""

import io
import struct

from PIL import Image, ImageOps

from bot.domain.character import Portrait

from . import png
from .limits import MAX_PIXELS, OverLimit, Unreadable
from .parsing import blaming

AVATAR_SIDE = 256
LONGEST_SIDE = 1024

# Named, so that an upload never reaches Pillow's rarer decoders, one of which runs Ghostscript.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "BMP")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, IndexError, struct.error)


def _decode(data: bytes) -> tuple[Image.Image, str]:
    """The first frame, upright and with no metadata, and its format's file ending."""
    too_large = OverLimit(f"{MAX_PIXELS // 1_000_000} million pixels in a picture")
    try:
        with Image.open(io.BytesIO(png.without_text(data)), formats=_FORMATS) as image:
            # A JPEG can be decoded at a fraction of its size, which lets large phone photos in.
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            ending = "jpg" if image.format in ("JPEG", "MPO") else str(image.format).lower()
            ImageOps.exif_transpose(image, in_place=True)
            # Converting 16-bit grey directly would clip nearly all of it to white.
            scaled = image.point(lambda value: value / 256) if image.mode == "I;16" else image
            picture = scaled.convert("RGBA" if image.has_transparency_data else "RGB")
    except Unreadable:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except _DAMAGE as error:
        raise Unreadable("It is not a picture that can be read. Use a PNG, JPEG, WebP or GIF.") from error
    picture.info.clear()
    return picture, ending


def _encode(picture: Image.Image, kind: str) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, quality=85)
    return encoded.getvalue()


def _shrunk(data: bytes) -> Image.Image:
    picture, _ = _decode(data)
    scale = min(1, LONGEST_SIDE / max(picture.size))
    # Pillow's own thumbnail shrinks a sliver to no pixels at all.
    width, height = (max(1, round(side * scale)) for side in picture.size)
    return picture.resize((width, height), reducing_gap=2)


def ending_of(data: bytes) -> str:
    """The file ending that suits a picture. Decodes it, to prove that it is one."""
    return _decode(data)[1]


def as_png(data: bytes) -> bytes:
    return _encode(_shrunk(data), "PNG")


def blank_png() -> bytes:
    """For the PNG card of a character with no portrait."""
    return _encode(Image.new("RGB", (400, 600), "#4b4458"), "PNG")


def avatar(portrait: Portrait) -> bytes:
    """A small square PNG that is safe to publish: pixels and nothing else."""
    with blaming("/".join(portrait.path.parts[-3:])):
        picture, _ = _decode(portrait.path.read_bytes())
    # In a tall portrait the face is near the top.
    return _encode(ImageOps.fit(picture, (AVATAR_SIDE, AVATAR_SIDE), centering=(0.5, 0.15)), "PNG")


def downscale(data: bytes, filename: str) -> bytes:
    """A JPEG for a model that can see, without the place and time that a phone records."""
    with blaming(filename):
        picture = _shrunk(data)
    canvas = Image.new("RGB", picture.size, "white")
    canvas.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return _encode(canvas, "JPEG")
