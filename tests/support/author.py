"""A scripted model that does the generators' tasks, and PDFs to feed them."""

import io
import re

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

CARD = {
    "name": "Ysolde Marr",
    "pronouns": "she/her",
    "aliases": "Sol, the Ferrywoman",
    "title": "Keeper of the ferry",
    "identity": "She works the night ferry.",
    "description": "She hums when she counts.",
    "personality": "You fear still water.",
    "manifesto": "Nobody is left on the bank.",
    "appearance": "Tall, with rope-scarred hands.",
    "wardrobe": "| Title | Slots | Layer |\n| **Oilskin coat** | Top and bottom | Outer | Smells of tar. |",
    "example_dialogues": "<START>\n{{user}}: Cold?\n{{char}}: Only the river.",
    "scenario": "The last crossing before the flood.",
    "greeting": "Step in, and sit low.",
    "prompt": "You are Ysolde. Say your piece and row on.",
    "memories": "- Ysolde lost her brother at the weir.\n- Ysolde built the ferry herself.",
}
_TASKS = {
    "check": "<strike></strike>",
    "digest": "<notes>…",
    "observe": "<pattern></pattern>",
    "suggest": "<no_change>",
    "external": "<external_prompt>…",
}


def tagged(**sections):
    return "\n".join(f"<{name}>{text}</{name}>" for name, text in sections.items())


def order(call):
    return call.request.messages[-1].text.rpartition("</material>")[2]


def material(call):
    return call.request.messages[-1].text.rpartition("</material>")[0]


def fields(call):
    return re.findall(r"^</(\w+)>$", order(call), re.MULTILINE)


def task(call):
    """For a card's fields, the first that is asked for."""
    return next((name for name, sign in _TASKS.items() if sign in order(call)), None) or fields(call)[0]


class Author:
    """`replies` holds what to answer by task, as `ScriptedModel` takes it; `card`, the text of each field."""

    def __init__(self, model):
        self.card, self.calls = dict(CARD), []
        self.replies = {
            "check": tagged(strike=""),
            "digest": lambda call: tagged(notes=" ".join(re.findall(r"#\w+", material(call)))),
            "observe": tagged(pattern="She hums before bad news.", kind="trait", weight=4),
            "suggest": tagged(no_change=""),
            "external": tagged(external_prompt="# Ysolde\nYou row the ferry."),
        }
        self._voice, model.voice = model.voice, self

    def __call__(self, call):
        if "</material>" not in call.text:
            return self._voice(call)
        self.calls.append(call)
        reply = self.replies.get(task(call), tagged(**{field: self.card[field] for field in fields(call)}))
        return reply(call) if callable(reply) else reply

    @property
    def tasks(self):
        return [task(call) for call in self.calls]

    def asked(self, name):
        return [call for call in self.calls if task(call) == name]


def pdf(*pages, password=None):
    """An empty text makes a page with nothing to extract."""
    writer = PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica", "/Encoding": "/WinAnsiEncoding"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode("cp1252"))
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()
