"""A vault's custom tools, and the facts that they test."""

from pathlib import Path

from bot.domain.custom_tool import MOST_TOOLS, CustomTool, Kit
from bot.domain.errors import BrokenFile

from .layout import Vault
from .limits import Unreadable
from .parsing import Json, parse_json
from .tool_format import LARGEST, TOO_LARGE, read_tool

FOLDER, ENDING = "Tools", ".tool.json"
FACTS = "metadata.json"


def is_tool(name: str) -> bool:
    return name.lower().endswith(ENDING) and not name.startswith((".", "~$"))


def read_kit(vault: Vault) -> Kit:
    """A file that cannot be read is left out, so that it does not silence its character."""
    tools: dict[str, CustomTool] = {}
    facts: Json = {}
    faults: dict[str, str] = {}
    for path in (vault.path(FACTS), *vault.pages(FOLDER, is_tool)):
        try:
            with vault.blame(path):
                if not is_tool(path.name):
                    facts = parse_json(vault.read(path))
                    continue
                if len(tools) == MOST_TOOLS:
                    raise Unreadable(f"A vault has at most {MOST_TOOLS} tools. Remove some.")
                if path.stat().st_size > LARGEST:
                    raise Unreadable(TOO_LARGE)
                tool = read_tool(vault.read(path))
                if any(each.name == tool.name for each in tools.values()):
                    raise Unreadable(f"`name` is `{tool.name}` in another file too. Rename or remove one.")
                tools[path.name] = tool
        except BrokenFile as fault:
            faults[path.name] = str(fault)
    return Kit(tools=tools, facts=facts, faults=faults)


def _file_of(kit: Kit, name: str) -> str | None:
    """A broken file is known by its own name."""
    files = {tool.name: file for file, tool in kit.tools.items()} | {file.lower(): file for file in kit.faults}
    return files.get(name) if name != FACTS else None


def add(folder: Path, name: str, content: bytes) -> bytes | None:
    """Gives what it replaced."""
    vault = Vault(folder)
    kit = read_kit(vault)
    file = _file_of(kit, name)
    if file is None:
        if len(kit.tools) >= MOST_TOOLS:
            raise BrokenFile(folder.name, f"A vault has at most {MOST_TOOLS} tools. Remove one first.")
        # A file's name says nothing of the tool in it.
        file = f"{name}{ENDING}"
        while vault.path(FOLDER, file).name in kit.tools:
            file = f"_{file}"
    before = vault.read(path := vault.path(FOLDER, file))
    vault.write(path, content)
    return before or None


def remove(folder: Path, name: str) -> bytes | None:
    """Gives the file, if there was one."""
    vault = Vault(folder)
    if (file := _file_of(read_kit(vault), name)) is None:
        return None
    before = vault.read(path := vault.path(FOLDER, file))
    vault.remove(path)
    return before
