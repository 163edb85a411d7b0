"""A vault's Markdown files: an optional YAML header, then the text."""

from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from .limits import OverLimit, Unreadable, check_depth, too_deep
from .parsing import Json, decode, tidy

_MAX_HEADER = 20_000
_YAML = YAMLHandler()
_NULLS = ("~", "null", "Null", "NULL")


class _Loader(yaml.BaseLoader):
    """Leaves scalars as text, since a prompt may be called "No" or "12:30". Only a null without quotes is one."""

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        return "" if node.style is None and text in _NULLS else text


class Page(NamedTuple):
    body: str
    header: str = ""
    """As it was typed, so that an edit to the body keeps its comments and unknown keys."""

    def settings(self) -> Json:
        try:
            values: Any = yaml.load(self.header, Loader=_Loader) or {}
        except RecursionError as error:
            raise too_deep() from error
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f" near line {mark.line + 2}" if mark else ""
            raise Unreadable(
                f"Its header is not valid YAML{where}. Put quotes around values that hold `:`, `*` or `{{`."
            ) from error
        if not isinstance(values, dict):
            raise Unreadable("It starts with `---`, but no `key: value` lines follow. Remove that first line.")
        check_depth(values)
        return {key: value for key, value in values.items() if value != ""}

    def dump(self) -> bytes:
        # A text that opens with a rule of its own would be taken for a header.
        fenced = self.header or _YAML.detect(self.body)
        return (f"---\n{self.header or '{}'}\n---\n\n{self.body}\n" if fenced else f"{self.body}\n").encode()


def header_of(settings: Json) -> str:
    return yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, width=_MAX_HEADER).strip()


def with_setting(header: str, key: str, value: str) -> str:
    """The other values stay as they were typed, since `false` and `'false'` differ to other apps."""
    mapping: Any = yaml.compose(header_of({key: value}), yaml.SafeLoader)
    if isinstance(old := yaml.compose(header, yaml.SafeLoader), yaml.MappingNode):
        mapping.value += [pair for pair in old.value if str(pair[0].value).casefold() != key.casefold()]
    return str(yaml.serialize(mapping, allow_unicode=True, width=_MAX_HEADER)).strip()


def parse_page(data: bytes) -> Page:
    text = tidy(decode(data))
    if not _YAML.detect(text):
        return Page(text)
    try:
        header, body = _YAML.split(text)
    except ValueError as error:
        raise Unreadable("Its header opens with `---` but never closes. Add a second `---` line after it.") from error
    if len(header) > _MAX_HEADER:
        raise OverLimit(f"{_MAX_HEADER:,} characters in a header")
    page = Page(body.strip(), header.strip("\n"))
    page.settings()  # Prose between two rules must be reported, not dropped as a header.
    return page
