"""Makes any name one that Discord accepts on a webhook's post."""

import regex

from bot.domain.prose import is_blank, utf16_length, utf16_prefix

_LONGEST = 80
_HAIR_SPACE = "\u200a"
# Takes no room, yet Discord counts it and does not trim it. Proxy bots pad short names with it too.
_PADDING = "\u17b5"
_NAMELESS = "Unnamed"

_UNSENDABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]+")
# The place after the first letter of a word that is refused anywhere, or as the whole name.
_REFUSED = regex.compile(r"c(?=lyde)|d(?=iscord)|`(?=``)|^e(?=veryone$)|^h(?=ere$)", regex.IGNORECASE)
_GRAPHEME = regex.compile(r"\X")


def webhook_name(name: str) -> str:
    """The name itself where it is legal, and otherwise a look-alike."""
    name = _UNSENDABLE.sub(" ", name).strip()
    name = _REFUSED.sub(rf"\g<0>{_HAIR_SPACE}", name)
    if utf16_length(name) > _LONGEST:
        # The last grapheme cluster may be broken; it makes way for the ellipsis.
        whole = "".join(_GRAPHEME.findall(utf16_prefix(name, _LONGEST))[:-1])
        name = (whole.rstrip() or utf16_prefix(name, _LONGEST - 1)) + "…"
    if is_blank(name):
        return _NAMELESS
    return name if len(name) > 1 else name + _PADDING
