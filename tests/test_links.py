"""The manual's links lead somewhere."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    headings = (found[place + 1].content for place, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_has_its_page_and_heading(page):
    links = (each.attrs.get("href") or each.attrs.get("src") for block in tokens(page) for each in block.children or ())

    for link in (each for each in links if each and "://" not in each):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
