"""The first run's questions. Each repeats itself until the answer has the right form."""

import typer
from pydantic import HttpUrl, ValidationError

from bot.llm.exchange import NO_KEY

from .offers import MODERATION_ENDPOINT, OFFERS, Offer

_COURIER = "none: the Courier (no key; you carry each prompt to a chat assistant, and paste its reply)"


def ask(question: str, *, default: str | None = None, hidden: bool = False) -> str:
    shown = bool(default) and not hidden
    return str(typer.prompt(question, default=default, show_default=shown, hide_input=hidden)).strip()


def _ask_word(question: str, *, default: str | None = None, hidden: bool = False) -> str:
    while True:
        answer = ask(question, default=default, hidden=hidden).strip("\"'")
        # Anything else cannot be sent in a header, and comes from a slip in copying.
        if answer and all("!" <= letter <= "~" for letter in answer):
            return answer
        typer.echo("That has spaces or unusual characters in it, or nothing at all. Copy it again.")


def ask_secret(question: str, default: str | None = None) -> str:
    return _ask_word(f"{question} (hidden as you type)", default=default, hidden=True)


def choose_offer(suggested: Offer) -> Offer | None:
    """None is the Courier."""
    numbered = {str(number): offer for number, offer in enumerate((*OFFERS, None), 1)}
    typer.echo("\nWho runs the model? For any other provider, set SOIREE_MODEL and its key in .env.")
    for number, offer in numbered.items():
        typer.echo(f"  {number}. {offer.title if offer else _COURIER}")
    answers = numbered | {"none": None, "courier": None}
    while (answer := ask("Provider", default=str(OFFERS.index(suggested) + 1)).lower()) not in answers:
        typer.echo(f"Type a number from 1 to {len(numbered)}.")
    return answers[answer]


def choose_classifier(staff_model: str | None) -> str | None:
    choices = {"1": None, "2": MODERATION_ENDPOINT, "3": staff_model}
    typer.echo(
        "\nThe Concierge tells moderators of lines that break the table's rating. How should it check them?\n"
        "  1. With each chapter's summary: no further call, but up to 24 lines late, and it can only flag\n"
        "  2. Every line, by OpenAI's moderation endpoint: free, with an OpenAI key\n"
        "  3. Every line, by the staff's model: one more small call for each"
    )
    while (answer := ask("Concierge", default="1")) not in choices:
        typer.echo("Type 1, 2 or 3.")
    return choices[answer]


def ask_access(offer: Offer, last_time: dict[str, str], environment: dict[str, str]) -> dict[str, str]:
    """The variables that litellm needs to reach this provider."""
    access = {}
    if name := offer.address_variable:
        access[name] = _ask_address(last_time.get(name) or environment.get(name) or offer.address)
    if name := offer.key_variable:
        if offer.address_variable:
            # Never the key that is already set: that may be the one for OpenAI itself.
            access[name] = ask_secret("Its key, or Enter if it needs none", NO_KEY)
        elif known := last_time.get(name) or environment.get(name):
            access[name] = ask_secret(f"{offer.title} API key, or Enter to keep the one already given", known)
        else:
            access[name] = ask_secret(f"{offer.title} API key")
    return access


def _ask_address(suggestion: str | None) -> str:
    while True:
        try:
            return str(HttpUrl(_ask_word("Its address", default=suggestion))).rstrip("/")
        except ValidationError:
            typer.echo("Write the whole address, starting with http:// or https://.")


def ask_model(question: str, offer: Offer, suggestion: str | None) -> str:
    prefix = f"{offer.prefix}/"
    return prefix + _ask_word(question, default=suggestion and suggestion.removeprefix(prefix)).removeprefix(prefix)
