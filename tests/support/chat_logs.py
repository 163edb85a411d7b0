"""Chat logs as SillyTavern writes them."""

import json

HEADER = {
    "user_name": "Kit",
    "character_name": "Odile",
    "create_date": "2024-7-12@01h31m37s",
    "chat_metadata": {"scenario": "A wet night at the wharf."},
}


def message(name, text, **more):
    plain = {"is_user": name == "Kit", "is_system": False, "send_date": "July 12, 2024 1:31am", "extra": {}}
    return {"name": name, "mes": text} | plain | more


ROWS = (
    HEADER,
    message("Odile", "Good evening, {{user}}."),
    message("Kit", "Is the ferry in? Ça presse."),
    message("Odile", "The tide is out.", swipes=["No ferry tonight.", "The tide is out."], swipe_id=1),
    message("Kit", "Skip the weather.", is_system=True),
    message("SillyTavern System", "Type /help for help.", is_system=True, extra={"type": "help"}),
    message("System", "The lamp gutters.", extra={"type": "narrator"}),
    message("Old Tom", "Who let the cold in?", original_avatar="Old Tom.png", extra={"reasoning": "Be gruff."}),
)


def log(*rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows or ROWS).encode()
