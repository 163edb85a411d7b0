"""No player attends an Enclave, so nothing that is noted there may put one in the room."""

import regex

from .record import NOT_A_NAME, Record

_QUOTED = regex.compile(r"“[^”]*”|\"[^\"]*\"")
_ADDRESS = regex.compile(r"(?i)\b(?:you|yours?|yourself|the (?:user|player)s?)\b|\{\{user\}\}")


def names_absentee(text: str, record: Record) -> bool:
    """Letter case counts, since a player may be called Hope."""
    if not record.roster.unattended:
        return False
    cast = {word for name in record.roster.cast for word in (name, *name.split())}
    parts = {word for name in record.roster.players for word in regex.findall(r"\p{Cased}{3,}", name)}
    forms = {*record.roster.players, *(word.capitalize() for word in parts if word.lower() not in NOT_A_NAME)} - cast
    named = forms and regex.search(r"(?<!\p{Cased})\L<forms>(?!\p{Cased})", text, forms=forms)
    return bool(named or _ADDRESS.search(_QUOTED.sub("", text)))
