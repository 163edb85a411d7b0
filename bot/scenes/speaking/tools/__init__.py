"""The tools, one family to a file. A new family lists its own in `TOOLS`, and is named here."""

from . import asking, chance, dressing, mail, whispering

TOOLS = {tool.name: tool for family in (whispering, mail, asking, dressing, chance) for tool in family.TOOLS}
