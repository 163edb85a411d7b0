"""The tools, one family to a file. A new family lists its own in `TOOLS`, and is named here."""

from . import asking, chance, dressing, mail, picturing, searching, whispering, writing
from .bench import Spec

_FAMILIES = (whispering, mail, asking, dressing, chance, searching, writing, picturing)
TOOLS: dict[str, Spec] = {tool.name: tool for family in _FAMILIES for tool in family.TOOLS}
