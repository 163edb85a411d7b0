"""Who may do what. Every command, button, modal and autocomplete is checked here."""

from enum import Enum, auto

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Campaign, Person, Server
from bot.domain.safety import Standing
from bot.domain.salon import Salon
from bot.storage import players

from .house import House


class Role(Enum):
    ANYONE = auto()
    GM = auto()
    """Keeps the cast and starts campaigns."""
    MANAGER = auto()
    OPERATOR = auto()
    # The rest hold within one Salon.
    READER = auto()
    PLAYER = auto()
    MODERATOR = auto()
    CAMPAIGN_GM = auto()
    SALON_MANAGER = auto()


def is_gm(person: Person, server: Server) -> bool:
    return person.manages_server or server.gm_role_id in person.role_ids


def runs(person: Person, server: Server, campaign: Campaign) -> bool:
    return is_gm(person, server) and person.account_id in campaign.gm_ids


_SITTING_OUT = {
    Standing.ONLOOKER: "You are an onlooker, so nothing that you write is sent. To play again, use `/privacy`.",
    Standing.UNJOINED: "This server asks each player to join first. Use `/privacy`.",
    Standing.BARRED: "A moderator has muted or banned you here. `/privacy` and `/report` still work.",
}


def check_standing(standing: Standing) -> None:
    if standing != Standing.PLAYER:
        raise NotAllowed(_SITTING_OUT[standing])


async def check_plays(house: House, person: Person, server: Server, salon: Salon | None = None) -> None:
    """With no Salon, only what holds in the whole server counts."""
    found = await players.at_table(house.db, server.id, salon.id if salon else 0, person.account_id)
    check_standing(found.standing)


def _check_not_barred(person: Person, salon: Salon) -> None:
    if person.account_id in salon.barred_ids:
        check_standing(Standing.BARRED)


def carries(person: Person, salon: Salon, character_id: int) -> bool:
    seat = salon.seat_of(character_id)
    return runs(person, salon.server, salon.campaign) or bool(seat and seat.courier_id == person.account_id)


def check_carries(person: Person, salon: Salon, character_id: int) -> None:
    _check_not_barred(person, salon)
    if not carries(person, salon, character_id):
        raise NotAllowed(
            "That is for this character's courier, or a game master of the campaign. The turn still waits."
        )


def resumers(salon: Salon) -> str:
    return "a game master" if _only_gms_resume(salon) else "a game master or moderator"


def check_resumes(person: Person, salon: Salon) -> None:
    if _only_gms_resume(salon):
        check(Role.CAMPAIGN_GM, person, salon.server, salon)


def _only_gms_resume(salon: Salon) -> bool:
    """A player's chat has none."""
    return salon.server.rules.only_gms_resume and bool(salon.campaign.gm_ids)


def check(role: Role, person: Person, server: Server, salon: Salon | None) -> None:
    match role:
        case Role.ANYONE:
            return
        case Role.GM:
            held = is_gm(person, server)
            needs = "a game master: someone with Manage Server, or with the role set by `/server settings`"
        case Role.MANAGER:
            held, needs = person.manages_server, "someone with Manage Server"
        case Role.OPERATOR:
            held, needs = person.operates, "the operator, who owns this bot"
        case _ if salon is None:
            raise SoireeError("There is no Salon here. A game master can open one with `/salon open`.")
        case Role.READER:
            return
        case Role.PLAYER:
            _check_not_barred(person, salon)
            held, needs = person.writes, "someone who can write in this channel"
        case Role.MODERATOR:
            held = person.moderates or runs(person, server, salon.campaign)
            needs = "a game master of this campaign, or someone with Manage Messages"
        case Role.CAMPAIGN_GM:
            held = runs(person, server, salon.campaign)
            needs = "a game master of this campaign, who can name others with `/campaign add-gm`"
        case Role.SALON_MANAGER:
            held, needs = person.manages_server, "someone with Manage Server"
    if not held:
        raise NotAllowed(f"That is for {needs}.")
