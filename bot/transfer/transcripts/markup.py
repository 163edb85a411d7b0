"""Discord's Markdown as HTML. Tags, links and pictures stay text, so that a page runs and fetches nothing."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_RULES = ("newline", "escape", "backticks", "emphasis", "strikethrough", "fence", "blockquote", "list", "heading")


def as_html(text: str) -> str:
    return str(_PARSER.render(text))


def _spoiler(state: StateInline, silent: bool) -> bool:
    end = state.src.find("||", state.pos + 3, state.posMax) if state.src.startswith("||", state.pos) else -1
    return end > 0 and _wrap(state, silent, "span", {"class": "spoiler", "tabindex": 0}, state.pos + 2, end, end + 2)


def _small_print(state: StateInline, silent: bool) -> bool:
    starts_row = state.src[state.pos - 1] == "\n" if state.pos else not state.env
    if not (starts_row and state.src.startswith("-# ", state.pos)):
        return False
    end = state.src.find("\n", state.pos, state.posMax)
    end = state.posMax if end < 0 else end
    return _wrap(state, silent, "small", {}, state.pos + 3, end, end)


def _wrap(
    state: StateInline, silent: bool, tag: str, attributes: dict[str, Any], start: int, end: int, on: int
) -> bool:
    if not silent:
        state.push(f"{tag}_open", tag, 1).attrs = attributes
        state.tokens += state.md.inline.parse(state.src[start:end], state.md, {"within": tag}, [])
        state.tokens_meta += [None] * (len(state.tokens) - len(state.tokens_meta))
        state.push(f"{tag}_close", tag, -1)
    state.pos = on
    return True


def _strong(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    token = tokens[index]
    return f"<{'/' * (token.nesting < 0)}{'u' if token.markup == '__' else 'strong'}>"


_PARSER = MarkdownIt("zero", {"breaks": True}).enable(_RULES)
_PARSER.inline.add_terminator_char("|")
_PARSER.inline.ruler.push("spoiler", _spoiler)
_PARSER.inline.ruler.push("small_print", _small_print)
_PARSER.add_render_rule("strong_open", _strong)
_PARSER.add_render_rule("strong_close", _strong)
