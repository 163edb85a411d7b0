"""Transcripts of a scene with no Discord behind it."""

from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.domain.line import GAME_MASTER
from bot.transfer.transcripts import entries, writing


async def parts(scene, style="markdown", viewer=GAME_MASTER, **options):
    house = scene.house
    transcript = await entries.survey(house.db, await scene.salon(), "The Wharf", viewer, "Kit")
    with TemporaryDirectory() as folder:
        paths = await writing.write(house.db, house.cast, transcript, writing.STYLES[style], Path(folder), **options)
        return [path.read_text("utf-8") for path in paths]


async def written(scene, style="markdown", viewer=GAME_MASTER):
    [whole] = await parts(scene, style, viewer)
    return whole


class Parsed(HTMLParser):
    """A page as a browser takes it."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text, self.open = set(), set(), "", []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}
        self.open += [tag] * (tag not in ("meta", "br", "img"))

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data * (self.open[-1:] != ["style"])
