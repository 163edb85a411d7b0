"""The templates in `prompts/`. What people wrote is only ever a value in one, never a template."""

from typing import Any

import frontmatter
from jinja2 import Environment, StrictUndefined

from bot.resources import PROMPTS

_JINJA = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_TEMPLATES = {
    path.relative_to(PROMPTS).with_suffix("").as_posix(): _JINJA.from_string(
        frontmatter.parse(path.read_text("utf-8-sig"))[1]
    )
    for path in PROMPTS.rglob("*.md")
}


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES[template].render(values).strip()
