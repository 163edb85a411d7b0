"""How much a card, a vault file or a picture may hold."""

MAX_UNPACKED = 100 * 1024 * 1024
MAX_MEMBERS = 10_000
MAX_DEPTH = 100
MAX_LORE_ENTRIES = 20_000
MAX_PASSAGES = 100
MAX_PNG_CHUNKS = 100_000
MAX_PIXELS = 40_000_000


class Unreadable(ValueError):
    """Why a file cannot be used. Whoever knows the file's name turns it into a `BrokenFile`."""


class OverLimit(Unreadable):
    def __init__(self, limit: str) -> None:
        super().__init__(f"It is over the limit of {limit}. Use a smaller one.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise OverLimit(f"{MAX_UNPACKED >> 20} MB unpacked")


def check_members(count: int) -> None:
    if count > MAX_MEMBERS:
        raise OverLimit(f"{MAX_MEMBERS:,} files in one card")


def too_deep() -> OverLimit:
    return OverLimit(f"{MAX_DEPTH} levels of nesting")


def check_depth(value: object) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        # Keyed by identity, because YAML aliases can name one list a billion times.
        level = list(
            {
                id(child): child
                for parent in level
                for child in (parent.values() if isinstance(parent, dict) else parent)
                if isinstance(child, dict | list)
            }.values()
        )
        if not level:
            return
    raise too_deep()
