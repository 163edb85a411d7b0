"""Which words of a name can stand for the whole. The lists are English, but for a few particles."""

import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PARTICLES = _words(
    "the a an of and or in on at to for from with by who that no not my your our his her their you it is "
    "de del della di da du des la le el al los las von van der den ter bin ibn mr mrs ms mx dr st jr sr ii iii iv"
)
"""Never a name by themselves."""

TITLES = _words(
    "sir dame lady lord miss madam madame master mistress mister king queen prince princess duke duchess count "
    "countess baron baroness captain commander general major colonel lieutenant sergeant admiral officer agent "
    "detective inspector doctor professor father mother brother sister uncle aunt saint elder chief old young little"
)
"""May call to someone, but in passing mean any captain or lady."""

EVERYDAY = _words(
    "will may can do so an he rose hope grace faith joy mark bill art pat sue rob jack frank dawn june april august "
    "summer autumn winter spring ash sage chase hunter drew grant miles penny ray rain sky storm river reed wren "
    "raven robin crow fox wolf bear cat lily ivy iris violet daisy holly hazel amber ruby pearl jade stone flint "
    "red blue green black white grey gray brown silver gold night day star moon sun shadow ghost echo fate death "
    "time note date place location status warning scene chapter game story rule one man woman guard host"
)
"""Names that are as often plain words."""

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+(?:['’-][\p{L}\p{N}\p{M}]++)*+")


def short_forms(name: str) -> list[str]:
    """The single words by which the bearer of a longer name might be called, titles included."""
    words = [word for word in _WORD.findall(name) if word != name]
    return [word for word in words if len(word) > 1 and not word.isdigit() and word.lower() not in PARTICLES]


def any_of(names: frozenset[str]) -> str:
    """A pattern for the longest of these names that is there, taken literally but for its spacing."""
    spellings = (r"[^\S\n]++".join(map(regex.escape, name.split())) for name in sorted(names, key=len, reverse=True))
    return f"(?:{'|'.join(filter(None, spellings)) or '(?!)'})"
