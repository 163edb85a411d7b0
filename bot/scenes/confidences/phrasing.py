"""How a line is headed for people to read."""

from bot.domain.line import Kind, Line, Way

from ..host import plain


def heading(line: Line) -> str:
    speaker, to = f"**{plain(line.speaker)}**", plain(line.addressee)
    if line.kind == Kind.NOTICE or not to:
        return speaker
    return f"{speaker} {verb(line)} {to}"


def verb(line: Line) -> str:
    verbs = {
        Way.WHISPER: "whispers to",
        Way.LETTER: "writes to",
        Way.QUESTION: "asks" if line.to_character_id else "answers",
    }
    return verbs.get(line.way, "tells")
