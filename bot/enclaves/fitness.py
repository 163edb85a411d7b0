"""What an Enclave needs of its terms and its cast."""

from collections.abc import Sequence

from bot.domain.enclave import RANGES, Terms
from bot.domain.errors import SoireeError
from bot.domain.salon import MAX_SEATS, Seat
from bot.llm.budgets import unpriced
from bot.llm.profiles import Profiles
from bot.scenes.host import plain


def check_terms(terms: Terms) -> None:
    for name, (least, most, example) in RANGES.items():
        if not least <= getattr(terms, name) <= most:
            none = "" if least else " 0 is no cap."
            raise SoireeError(f"`{name}` goes from {least} to {most:,}, as in `{name}: {example}`.{none}")


def check_cast(profiles: Profiles, seats: Sequence[Seat], terms: Terms) -> None:
    if not 2 <= len(seats) <= MAX_SEATS:
        raise SoireeError(
            f"An Enclave takes 2 to {MAX_SEATS} different characters, as in `cast: Odile, Fenwick`. "
            "Once it is open, `/salon seat` in its thread brings one in."
        )
    called = [each for staff in (profiles.utility, profiles.concierge) if staff for each in profiles.chain(staff.name)]
    for seat in seats:
        if profiles.is_courier(seat.profile):
            usable = ", ".join(name for name in profiles.names if not profiles.is_courier(name))
            remedy = f"Choose a `profile` among: {usable}." if usable else "The operator must set SOIREE_MODEL."
            raise SoireeError(
                f"{plain(seat.character.name)} speaks through the Courier, but in an Enclave nobody is there to "
                f"carry packets. {remedy}"
            )
        called = [*profiles.chain(seat.profile), *called]
    if terms.usd and (unknown := next((each for each in called if each.worst_usd(0, 0) is None), None)):
        raise SoireeError(unpriced(unknown))
