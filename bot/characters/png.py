"""The text chunks of a PNG, where cards travel. Pillow misses those after the image data and caps the rest at 1 MB."""

import base64
import binascii
import struct
import zlib
from collections.abc import Iterator

from .limits import MAX_PNG_CHUNKS, MAX_UNPACKED, OverLimit, Unreadable, check_members, check_unpacked

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CARD_KEYWORDS = ("ccv3", "chara")
"""The better one first."""
ASSET_KEYWORD = "chara-ext-asset_:"
MAX_KEYWORD = 79

_TEXT_KINDS = (b"tEXt", b"zTXt", b"iTXt")
_DAMAGED = "The PNG is damaged or cut short. Download it again."


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk before the end mark: its kind, and the whole of it."""
    start = len(SIGNATURE)
    for _ in range(MAX_PNG_CHUNKS):
        kind = data[start + 4 : start + 8]
        if kind == b"IEND" or start == len(data):
            return
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if end > len(data):
            raise Unreadable(_DAMAGED)
        yield kind, data[start:end]
        start = end
    raise OverLimit(f"{MAX_PNG_CHUNKS:,} chunks in a PNG")


def _inflate(packed: bytes, room: int) -> bytes:
    try:
        return zlib.decompressobj().decompress(packed, room + 1)
    except zlib.error as error:
        raise Unreadable(_DAMAGED) from error


def _text(kind: bytes, rest: bytes, room: int) -> bytes:
    if kind == b"tEXt":
        return rest
    if kind == b"zTXt":
        return _inflate(rest[1:], room)
    text = rest[2:].split(b"\0", 2)[-1]
    return _inflate(text, room) if rest.startswith(b"\1") else text


def _unwrap(text: bytes) -> bytes:
    if text.lstrip().startswith(b"{"):
        return text  # Some editors skip the base64.
    try:
        return base64.b64decode(text + b"==", altchars=b"-_")  # Others drop its padding.
    except binascii.Error as error:
        raise Unreadable("The card inside the PNG is not valid base64. Export it again from its editor.") from error


def read_embedded(data: bytes) -> tuple[bytes | None, dict[str, bytes]]:
    """The card's JSON, if there is one, and the assets stored beside it."""
    cards: dict[str, bytes] = {}
    files: dict[str, bytes] = {}
    unpacked = 0
    for kind, whole in _chunks(data):
        if kind not in _TEXT_KINDS:
            continue
        label, _, rest = whole[8:-4].partition(b"\0")
        keyword = label.decode("latin-1")
        is_card = keyword.lower() in CARD_KEYWORDS
        if not is_card and not keyword.lower().startswith(ASSET_KEYWORD):
            continue
        if zlib.crc32(whole[4:-4]) != int.from_bytes(whole[-4:]):
            raise Unreadable(_DAMAGED)
        text = _text(kind, rest, MAX_UNPACKED - unpacked)
        unpacked += len(text)
        check_unpacked(unpacked)
        if is_card:
            cards[keyword.lower()] = text
        else:
            files[keyword[len(ASSET_KEYWORD) :]] = _unwrap(text)
            check_members(len(files))
    return next((_unwrap(cards[keyword]) for keyword in CARD_KEYWORDS if cards.get(keyword)), None), files


def embed(data: bytes, payloads: dict[str, bytes]) -> bytes:
    """The same picture with these payloads, by keyword, as its only text."""
    kept = [whole for kind, whole in _chunks(data) if kind not in _TEXT_KINDS]
    added = [chunk(b"tEXt", key.encode("latin-1") + b"\0" + base64.b64encode(text)) for key, text in payloads.items()]
    return b"".join((SIGNATURE, *kept, *added, chunk(b"IEND", b"")))


def without_text(data: bytes) -> bytes:
    """Any picture, with no card left in it."""
    return embed(data, {}) if data.startswith(SIGNATURE) else data
