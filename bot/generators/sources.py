"""What a GM hands a generator to work from."""

import asyncio
import json
import subprocess
import sys
from typing import NamedTuple

from semantic_text_splitter import TextSplitter

from bot.characters.parsing import tidy
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.prose import is_blank
from bot.domain.request import estimate_tokens
from bot.llm.profiles import Profile

from . import pdf_text

MAX_CHARACTERS = 300_000
MAX_PAGES = 300
PDF_SECONDS = 60
MAX_PIECES = 30

_FAULTS = {
    "pages": f"It is over the limit of {MAX_PAGES} pages. Attach only the pages that matter.",
    "length": f"It is over the limit of {MAX_CHARACTERS:,} characters. Attach only the pages that matter.",
    "slow": f"Reading it took over the limit of {PDF_SECONDS} seconds. Attach only the pages that matter.",
    "locked": "It is encrypted. Print it to a new PDF, or copy its text into a text file.",
    "blank": "It holds no text, as with scanned pages. Run it through OCR, or type out what matters.",
    "broken": "It is not a PDF that can be read. Save it again, or copy its text into a text file.",
}


class Source(NamedTuple):
    text: str = ""
    picture: bytes | None = None
    remarks: tuple[str, ...] = ()


async def read_pdf(data: bytes, filename: str) -> Source:
    command = [sys.executable, "-P", pdf_text.__file__, str(MAX_PAGES), str(MAX_CHARACTERS)]
    try:
        done = await asyncio.to_thread(subprocess.run, command, input=data, capture_output=True, timeout=PDF_SECONDS)
    except subprocess.TimeoutExpired:
        raise BrokenFile(filename, _FAULTS["slow"]) from None
    read = {"fault": "broken"} if done.returncode else json.loads(done.stdout)
    if "fault" in read or is_blank(read["text"]):
        raise BrokenFile(filename, _FAULTS[read.get("fault", "blank")])
    blank = read["blank_pages"]
    remarks = (f"Pages of the PDF that hold no text, and were not read: {blank}.",) if blank else ()
    return Source(tidy(read["text"].encode(errors="ignore").decode()), remarks=remarks)


def room_for_source(profile: Profile) -> int:
    """In tokens. Every step reads it again, so even a huge context is not filled."""
    return min((profile.context_tokens - profile.reasoning_tokens) // 3, 12_000)


def in_pieces(text: str, profile: Profile) -> tuple[str, ...]:
    """Whole if each step can read it as it is; otherwise in pieces to be digested. It blocks."""
    room, tokens = room_for_source(profile), estimate_tokens(text)
    if tokens <= room:
        return (text,) if text else ()
    size = max(len(text) * room // tokens, 1)
    pieces = tuple(TextSplitter(min(size * 3 // 2, len(text) - 1)).chunks(text))
    if len(pieces) > MAX_PIECES:
        raise SoireeError(
            f"That is more than the profile {profile.name} can read in {MAX_PIECES} pieces. "
            "Give only what matters, or name a `profile` with a longer context."
        )
    return pieces
