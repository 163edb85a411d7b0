"""A chat of Quilltap's as a scene: who sat in it, and who heard each message."""

from collections.abc import Iterator, Mapping

from bot.domain.enclave import Terms
from bot.domain.line import HOST, NARRATOR, Kind, Way
from bot.domain.salon import SeatStatus

from ..records import Chair, Circle, Guest, Record, Said, Scene, Worn
from .shapes import Chat, Message, Participant

Swipes = Mapping[int, str]
"""A regenerated message's wordings, by their index."""

_TELLERS = {
    "host": Way.ALOUD,
    "aurora": Way.ALOUD,
    "pascal": Way.ROLL,
    "carina": Way.ANNOUNCEMENT,
    "suparna": Way.LETTER,
}
"""The staff whose messages are story. The rest are machinery, and summaries among them may hold anyone's whispers."""
_PROCEDURE = ("turn-pass", "nudge")
_AWAY = (SeatStatus.ABSENT, SeatStatus.REMOVED)


class Translator:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._seats = {each.key: each for each in chat.participants}
        self._cast = {key: each for key, each in self._seats.items() if each.controlled_by != "user"}
        self._names = {each.key: each.character_name for each in chat.participant_info}
        self._away: set[str] = set()
        self._circles: dict[tuple[bool, frozenset[str]], str] = {}

    def opening(self, described: Mapping[str, str], prompt_names: Mapping[str, str]) -> Iterator[Record]:
        """`described` has the names of the file's own characters."""
        chat = self._chat
        self._names |= {
            key: described[seat.character_id] for key, seat in self._seats.items() if seat.character_id in described
        }
        for key, seat in self._cast.items():
            yield Guest(key=_character(seat), name=self._names.get(key) or "Unnamed")
        seats = {
            _character(seat): Chair(
                character=_character(seat),
                status=seat.status or (SeatStatus.ACTIVE if seat.is_active else SeatStatus.ABSENT),
                prompt=prompt_names.get(seat.selected_system_prompt_id),
                talkativeness=seat.talkativeness,
            )
            # One who left and came back has two seats, and the one that was not removed holds.
            for seat in sorted(self._cast.values(), key=lambda seat: seat.status != SeatStatus.REMOVED)
        }
        chairs = tuple(seats.values())
        yield Scene(key=chat.id, title=chat.title, seats=chairs, scenario=chat.scenario_text, enclave=_terms(chat))
        for character, slots in chat.equipped_outfit.items():
            if character in seats and character in described and slots is not None:
                items = dict.fromkeys(item for layers in slots.values() for item in layers)
                yield Worn(scene=chat.id, character=character, items=tuple(items))

    def lines(self, message: Message, swipes: Swipes) -> Iterator[Record]:
        event = message.host_event
        if event and event.to_status and event.to_status not in _AWAY:
            self._away.discard(event.participant_id)
        if speech := self._speech(message):
            public = not message.target_participant_ids
            hearers = frozenset({message.participant_id, *(message.target_participant_ids or self._present(message))})
            hearers = frozenset(hearers & self._cast.keys()) if public else hearers - {""}
            if (public, hearers) not in self._circles:
                key = self._circles[public, hearers] = str(len(self._circles))
                characters = tuple(_character(self._cast[each]) for each in sorted(hearers) if each in self._cast)
                yield Circle(scene=self._chat.id, key=key, public=public, characters=characters)
            details: dict[str, object] = {"circle": self._circles[public, hearers], "said_at": message.created_at}
            if not public:
                targets = (self._names.get(each) for each in message.target_participant_ids)
                details |= {"addressee": ", ".join(filter(None, targets)) or "someone"}
                if speech["way"] == Way.ALOUD:
                    details |= {"way": Way.ANNOUNCEMENT if speech["kind"] == Kind.HOST else Way.WHISPER}
            if len(swipes) > 1:
                wordings = tuple(swipes[index] for index in sorted(swipes))
                details |= {"text": wordings[-1], "versions": wordings}
            yield Said.model_validate({"scene": self._chat.id} | speech | details)
        if event and event.to_status in _AWAY:
            self._away.add(event.participant_id)

    def _speech(self, message: Message) -> dict[str, object] | None:
        if message.type != "message" or message.role == "tool" or message.system_kind in _PROCEDURE:
            return None
        if announcer := message.custom_announcer:
            speaker = announcer.display_name or NARRATOR
            return {"kind": Kind.HOST, "speaker": speaker, "way": Way.ANNOUNCEMENT, "text": message.content}
        if message.system_sender:
            way, text = _TELLERS.get(message.system_sender), message.opaque_content or message.content
            return {"kind": Kind.HOST, "speaker": HOST, "way": way, "text": text} if way else None
        if message.role == "system":
            return None
        author, speech = message.participant_id, {"way": Way.ALOUD, "text": message.content}
        if not author:
            # Older chats name no author where only one could have spoken.
            able = [key for key in self._seats if (key in self._cast) == (message.role == "assistant")]
            author = able[0] if len(able) == 1 else ""
        if author in self._cast:
            return speech | {"kind": Kind.CHARACTER, "character": _character(self._cast[author])}
        if author in self._seats or message.role == "user":
            return speech | {"kind": Kind.PLAYER, "speaker": self._names.get(author, ""), "speaks": True}
        return speech | {"kind": Kind.HOST, "speaker": NARRATOR, "way": Way.ANNOUNCEMENT}

    def _present(self, message: Message) -> Iterator[str]:
        """A seat hears nothing older than itself, unless it was given the history."""
        at = message.created_at
        for key, seat in self._cast.items():
            is_early = at and seat.created_at and at < seat.created_at and not seat.has_history_access
            is_late = at and seat.status == SeatStatus.REMOVED and seat.removed_at and at > seat.removed_at
            if not (is_early or is_late or key in self._away):
                yield key


def _terms(chat: Chat) -> Terms | None:
    if chat.chat_type != "autonomous":
        return None
    minutes = -(-chat.budget_max_wall_clock_ms // 60_000)
    return Terms(turns=chat.budget_max_turns, tokens=chat.budget_max_tokens, minutes=minutes, usd=chat.budget_usd)


def _character(seat: Participant) -> str:
    return seat.character_id or seat.key
