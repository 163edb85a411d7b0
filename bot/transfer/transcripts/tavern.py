"""A transcript as a SillyTavern chat log."""

import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from pathvalidate import sanitize_filename

from bot.domain.line import Kind

from .entries import SECRETLY, Entry
from .style import Style


class Tavern(Style):
    ending = "jsonl"
    divides = False

    def head(self, part: int) -> str:
        transcript = self.transcript
        self._is_group = len(cast := transcript.names(Kind.CHARACTER)) > 1
        header = {
            "user_name": next(iter(transcript.names(Kind.PLAYER)), "User"),
            "character_name": cast[0] if len(cast) == 1 else transcript.title,
            "create_date": _date(min((each.first_at for each in transcript.speakers), default=datetime.now(UTC))),
            "chat_metadata": {"scenario": transcript.scenario} if transcript.scenario else {},
        }
        return json.dumps(header, ensure_ascii=False)

    def entry(self, entry: Entry) -> str:
        """SillyTavern has no audiences, so what was private is hidden from all its prompts."""
        lead, date = f"({entry.manner}) " * (entry.manner not in ("", SECRETLY)), _date(entry.at)
        message: dict[str, Any] = {
            "name": entry.speaker,
            "is_user": entry.kind == Kind.PLAYER,
            "is_system": entry.private,
            "send_date": date,
            "mes": lead + entry.text,
            "extra": {"type": "narrator"} if entry.kind in (Kind.HOST, Kind.NOTICE) else {},
        }
        if entry.text in entry.wordings:
            message["swipes"] = [lead + wording for wording in entry.wordings]
            message["swipe_id"] = entry.wordings.index(entry.text)
            message["swipe_info"] = [{"send_date": date, "extra": {}} for _ in entry.wordings]
        if self._is_group and entry.kind == Kind.CHARACTER:
            # A group knows its members by their cards' files.
            card = message["original_avatar"] = f"{sanitize_filename(entry.speaker)}.png"
            message["force_avatar"] = f"/thumbnail?type=avatar&file={quote(card)}"
        return f"\n{json.dumps(message, ensure_ascii=False)}"


def _date(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
