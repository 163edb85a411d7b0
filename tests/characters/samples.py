"""Cards, pictures and vaults, built the way other apps and people build them."""

import base64
import io
import json
import struct
import zipfile
import zlib

from hypothesis import strategies as st
from PIL import Image

WREN = {
    "name": "Wren",
    "description": "{{char}} keeps the lighthouse.\r\nShe is secretly the smuggler. ",
    "personality": "Wry, watchful.",
    "scenario": "Fog on the harbour.",
    "first_mes": "Mind the step, {{user}}.",
    "mes_example": "<START>\n{{user}}: Hello.\n{{char}}: Is it?",
}
EVERYTHING = WREN | {
    "nickname": "Keeper",
    "creator": "Zoë",
    "creator_notes": "Best in the rain.",
    "character_version": "1.2",
    "system_prompt": "{{original}} Be brief.",
    "post_history_instructions": "Stay in the lighthouse.",
    "alternate_greetings": ["Shut the door.", "", "You again."],
    "group_only_greetings": ["All of you?"],
    "tags": ["sea", "灯台"],
    "creation_date": 1700000000,
    "a_future_field": {"kept": None},
    "extensions": {"talkativeness": "0.80", "another_app": {"moods": [1, 2.5, True]}},
    "character_book": {"name": "Harbour", "entries": [{"keys": ["bell"], "content": "@@depth 2\nIt is cracked."}]},
}

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
prose = st.lists(
    st.sampled_from(["---", "\n", "\r\n", "# ", "name: x", "{", "{{char}}", " "]) | st.text(max_size=5), max_size=6
).map("".join)


@st.composite
def damaged(draw, data):
    """The same file with a few bytes changed, and perhaps cut short."""
    changed = bytearray(data)
    for place, byte in draw(st.lists(st.tuples(st.integers(0, len(data) - 1), st.integers(0, 255)), max_size=4)):
        changed[place] = byte
    return bytes(changed[: draw(st.none() | st.integers(0, len(data)))])


def card_json(fields=WREN, version=3, **changes):
    spec = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
    return json.dumps(fields | changes if version == 1 else spec | {"data": fields | changes}).encode()


def picture(kind="PNG", size=(40, 60), colour="teal", mode="RGB", **options):
    encoded = io.BytesIO()
    Image.new(mode, size, colour).save(encoded, kind, **options)
    return encoded.getvalue()


def opened(data):
    image = Image.open(io.BytesIO(data))
    image.load()
    return image


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def text_chunk(keyword, payload, kind="tEXt"):
    text = base64.b64encode(payload)
    rest = {
        "tEXt": text,
        "zTXt": b"\0" + zlib.compress(text),
        "iTXt": b"\0\0en\0\0" + text,
        "iTXt packed": b"\1\0\0\0" + zlib.compress(text),
    }[kind]
    return chunk(kind[:4].encode(), keyword.encode() + b"\0" + rest)


def png_with(*chunks, after_image=True):
    plain = picture()
    place = -12 if after_image else 33
    return plain[:place] + b"".join(chunks) + plain[place:]


def png_claiming(width, height):
    plain = picture()
    return plain[:8] + chunk(b"IHDR", struct.pack(">II", width, height) + plain[24:29]) + plain[33:]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def asset(kind, name, uri):
    return {"type": kind, "name": name, "uri": uri, "ext": "png"}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
