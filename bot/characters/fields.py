"""The fields that a GM can set from Discord."""

from bot.domain.errors import SoireeError

FIELDS = {
    "identity": "Identity (what strangers know)",
    "description": "Description",
    "personality": "Personality",
    "manifesto": "Manifesto",
    "appearance": "Appearance",
    "example_dialogues": "Example dialogues",
    "prompt": "Default system prompt",
    "scenario": "Scenario",
    "greeting": "Greeting",
    "closing_note": "Closing note",
    "aliases": "Aliases (with commas)",
    "pronouns": "Pronouns",
    "title": "Title",
    "nickname": "Nickname",
    "talkativeness": "Talkativeness (0 to 1)",
    "name": "Name",
}
PROPERTY_FIELDS = {
    **{key: key for key in ("name", "nickname", "aliases", "pronouns", "title", "talkativeness")},
    "greeting": "first_message",
}
PASSAGE_FIELDS = {"prompt": "prompts", "scenario": "scenarios"}


def check_field(key: str) -> None:
    if key not in FIELDS:
        raise SoireeError(f"A character has no such field. Choose one of: {', '.join(FIELDS)}.")
