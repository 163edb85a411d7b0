"""The table's limits, as a model is told them."""

from bot.domain.salon import Salon

from .wording import render


def of_table(salon: Salon) -> str:
    # In quotes, since any player may have written one.
    topics = [(each.is_veil, f"“{each.topic}”") for each in salon.campaign.boundaries]
    lines, veils = ([topic for is_veil, topic in topics if is_veil == wanted] for wanted in (False, True))
    return render("limits", mature=salon.mature, lines=lines, veils=veils)
