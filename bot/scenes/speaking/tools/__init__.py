"""The tools, one family to a file. A new family lists its own in `TOOLS`, and is named here."""

from . import asking, dressing, mail, whispering

TOOLS = {tool.name: tool for family in (whispering, mail, asking, dressing) for tool in family.TOOLS}
