"""The commands that are timed, in an order that can be gone through again and again."""

import json
from functools import cache

from . import cards
from .stage import CAST, LEAD

CAMPAIGN = "The Long Evening"
OMEN = {
    "name": "omen",
    "description": "Reads the sky.",
    "roll": "1d6",
    "outcomes": [{"when": True, "message": "Rain.", "state": "info"}],
}


@cache
def _cards():
    return {"Small": cards.png_card("Small", 200_000), "Large": cards.png_card("Large", 20 << 20)}


async def use_menus(guide):
    await guide.stage.play_round()  # The latest line is then one that a model wrote.
    for menu, expected in (("Inspect", "prompt.txt"), ("Edit line", "custom_id"), ("Regenerate", "trying again")):
        await guide.menu(menu, expected)
    await guide.menu("Report", "have your report")


async def read(guide):
    use = guide.use
    await use("help", "Playing")
    await use("privacy", "player")
    await use("recap", "")
    await use("persona show", "Gwen")
    await use("salon status", LEAD)
    await use("salon panel", "custom_id")
    await use("scene show", "Place")
    await use("campaign list", "run by")
    await use("server status", "Today")
    await use("character list", LEAD)
    await use("character show", LEAD, character=LEAD)
    await use("character show", "Nobody", ", misspelt", character="Adda")
    await use("line inspect", "prompt.txt")
    await use("memory list", " of ", character=LEAD)
    await use("memory search", "", character=LEAD, text=guide.prose.words(8))
    await use("memory backlog", "up to date")
    await use("memory regenerate", "That takes", ", the price")


async def change_lines(guide):
    use = guide.use
    await use("line regenerate", "trying again")
    await guide.form("line edit", "is changed", {"text": guide.prose.character_line()})
    await use("line held", "No")
    await use("line version", "Version")
    await use("line strike", "struck")
    await use("nudge", LEAD, character=LEAD)
    await use("salon speak", "Said as", character=LEAD, text=guide.prose.character_line())
    await guide.confirm("salon rewind", "Rewound")


async def change_the_rest(guide):
    use, text, spare_room = guide.use, guide.prose.text, guide.stage.guild.spare_room
    await use("salon pause", "Paused")
    await use("salon resume", "Resumed")
    await use("salon unseat", CAST[1], character=CAST[1])
    await use("salon seat", "active", character=CAST[1])
    await use("salon scenario", "is set", text=text(40))
    await use("salon settings", "medium", length="medium")
    await use("salon open", "is open", room=spare_room)
    await guide.confirm("salon close", "Closed", room=spare_room)
    await use("campaign rename", "Renamed", name=CAMPAIGN)
    await use("persona set", "Gwyn", name="Gwyn")
    await use("persona clear", "Gwen")
    await use("server settings", "Paris", timezone="Europe/Paris")
    await use("character edit", "Saved", character=LEAD, field="personality", file=("a.txt", text(60).encode()))
    await use("memory add", "remembers", character=LEAD, text=text(16))
    newest = await guide.first_offered("memory pin", "memory", character=LEAD)
    await guide.form("memory edit", "Saved", {"text": text(16)}, character=LEAD, memory=newest)
    await use("memory pin", "Pinned", character=LEAD, memory=newest)
    await use("memory delete", "Deleted", character=LEAD, memory=newest)


async def confide(guide):
    use, text = guide.use, guide.prose.text
    await use("whisper", "whisper", to=LEAD, text=text(12))
    await use("mail", "on its way", to=LEAD, text=text(30))
    await use("inform", LEAD, to=LEAD, text=text(12))
    await use("informs", "Withdraw")
    await use("announce", "", text=text(12))
    await use("inbox", "whispers to")
    await use("whispers show", "whispers to")
    await use("whispers rehearse", LEAD)
    await use("whispers release", "aloud", whisper=await guide.first_offered("whispers release", "whisper"))
    await use("whispers feed", "not copied")
    await use("campaign open-to-questions", "takes questions", character=CAST[1])
    await use("ask", "", character=CAST[1], question=text(8))


async def moderate(guide):
    use, topic = guide.use, guide.prose.words(2)
    await use("limits add", "next line", topic=topic)
    await use("limits list", "all-ages")
    await use("limits remove", "Lifted", topic=topic)
    await use("limits rating", "all-ages", rating="all-ages")
    await use("report", "have your report")
    await guide.confirm("moderate review", "")  # The menu's report.
    await guide.confirm("moderate review", "in the story")
    player = guide.stage.guild.member(guide.stage.guild.guest)
    for verb, expected in (("mute", "muted"), ("ban", "banned"), ("lift", "is lifted")):
        await use(f"moderate {verb}", expected, member=player)
    await use("moderate list", "Nobody")
    await use("server players", "Each player", own_characters=1, chats=True)
    await use("mine list", "Approved")
    await use("usage", "calls", by="player", days=90)


async def move_cards(guide):
    for name, card in _cards().items():
        remark = f", {len(card[1]) / 2**20:.1f} MB"
        await guide.use("character import", "in the cast", remark, file=card)
        for kind in ("png", "charx"):
            await guide.use("character export", f".{kind}", f"{remark}, {kind}", character=name, format=kind)
        await guide.confirm("character delete", "is deleted", character=name)


async def keep_campaign(guide):
    use, text, guild = guide.use, guide.prose.text, guide.stage.guild
    await guide.form("campaign instructions", "Saved", {"text": text(60)})
    await guide.form("campaign scenario", "Saved", {"text": text(60)}, name="Dusk")
    await use("campaign show", "Instructions")
    await use("campaign add-gm", "now a game master", member=guild.member(guild.player))
    await use("campaign remove-gm", "no longer", member=guild.member(guild.player))
    await use("campaign join", "game master")
    await use("template set", "Saved", template="Standard")
    await guide.form("template custom", "Saved", {})
    await guide.form("scene correct", "Corrected", {"place": text(4)})
    await use("prompt list", "Modern")
    await use("prompt show", ".md", prompt="Modern general")
    await use("prompt safeguards", "are on", on=True)
    await use("server safety", "Concierge", concierge="flag")
    await use("server blocked-words", "1", file=("words.txt", b"zounds"))
    await use("server lift", "no token")
    await use("courier", "Nothing waits")


async def write_characters(guide):
    use, text, name = guide.use, guide.prose.text, guide.prose.words(2).title()
    await guide.form("character create", name, {"name": name})
    await use("character prompt", "Saved", character=name, prompt="Stern", file=("a.txt", text(60).encode()))
    await use("character portrait", "portrait", character=name, file=_cards()["Small"])
    await use("prompt copy", "now has", prompt="Modern general", character=name)
    await guide.form("subprompt create", "Saved", {"title": "Wary", "text": text(30)}, character=LEAD)
    await use("subprompt tick", "Wary", character=LEAD, subprompt="Wary")
    await guide.form("subprompt edit", "Saved", {"text": text(30)}, character=LEAD, subprompt="Wary")
    await use("subprompt list", "Wary", character=LEAD)
    await guide.confirm("subprompt delete", "Deleted", character=LEAD, subprompt="Wary")
    await use("character wizard", "custom_id", idea=text(12))
    await use("character summon", "custom_id", file=("lore.txt", text(600).encode()))
    await use("character optimize", "Optimizer", character=LEAD)
    await use("character external-prompt", "External", character=LEAD)
    await use("character drafts", "custom_id")
    await use("mine submit", "waits for", file=cards.json_card("Mine"))
    await use("character submissions", "offers")
    await guide.confirm("mine delete", "Deleted", character="Mine")


async def dress(guide):
    use, own, worn = guide.use, {"owner": LEAD}, {"character": LEAD}
    await use("wardrobe add", "Added", **own, title="Coat", slots="top")
    await use("wardrobe edit", "Saved", **own, item="Coat", description=guide.prose.text(12))
    await use("wardrobe outfit", "Saved", **own, title="Sunday best", items="Coat")
    await use("wardrobe list", "Coat", **own)
    await use("wardrobe instructions", "custom_id", **worn)
    await use("wardrobe wear", "Coat", **worn, items="Coat")
    await use("wardrobe show", "Coat", **worn)
    await use("wardrobe look", "Coat")
    await use("wardrobe take-off", LEAD, **worn, items="Coat")
    await use("wardrobe dress", LEAD, **worn, how="the defaults")
    for item in ("Sunday best", "Coat"):
        await use("wardrobe delete", "Deleted", **own, item=item)


async def keep_lore(guide):
    use, prose = guide.use, guide.prose
    book = {"entries": [{"keys": [prose.words(1), "ferry"], "content": prose.text(40)} for _ in range(200)]}
    await use("lore add", "holds from", file=("Harbour.json", json.dumps(book).encode()))
    await use("lore list", "Harbour")
    await use("lore test", "Harbour", text="The ferry is late.", character=LEAD)
    await use("lore export", "Harbour", name="Harbour")
    await use("lore remove", "is removed", name="Harbour")


async def _have_entry_withheld(guide):
    """A character writes in its diary, and a line that it had before it is then taken out."""
    stage, entry = guide.stage, json.dumps({"path": "diary.md", "text": guide.prose.text(20)})
    await stage.slash("salon speak", character=LEAD, text=guide.prose.character_line())
    source = stage.guild.history[stage.guild.room["id"]][-1]
    stage.model.next_reply = f'I note it down. <tool name="write_document">{entry}</tool>'
    await stage.slash("nudge", character=LEAD)
    await stage.slash("line strike", message=source["id"])


async def use_tools(guide):
    use, document = guide.use, {"character": LEAD, "path": "diary.md"}
    await use("roll", "Rolled", dice="1d20+5")
    await use("dice settings", "Who rolls", players="everyone")
    await use("state set", "gold", key="gold", value="5")
    await use("state show", "gold")
    await use("state clear", "gold", key="gold")
    await use("tools list", "search")
    await use("tools switch", "write_document", tool="write_document", state="on")
    await use("tools run", "", ", a search", tool="search", character=LEAD, arguments=json.dumps({"query": "river"}))
    writing = json.dumps({"path": "diary.md", "text": guide.prose.text(40)})
    await use("tools run", "diary", ", a document", tool="write_document", character=LEAD, arguments=writing)
    await _have_entry_withheld(guide)
    await use("documents restore", "back", **document)
    await use("documents list", "diary", character=LEAD)
    await use("documents read", "diary", **document)
    await use("documents delete", "diary", **document)
    await use("picture settings", "Backgrounds", portraits=True)
    await use("picture make", "on its way")
    await use("character edit", "Saved", character=LEAD, field="appearance", file=("a.txt", b"Tall and grey."))
    await use("picture portrait", "on its way", character=LEAD)
    await use("picture settings", "Backgrounds", portraits=False)
    await use("custom add", "omen", file=("omen.tool.json", json.dumps(OMEN).encode()))
    await use("custom list", "omen")
    await use("custom run", "Rolled", tool="omen")
    await use("custom remove", "omen", tool="omen")


async def keep_time(guide):
    use = guide.use
    await use("clock set", "It is", to="Day 1, 18:00")
    await use("clock advance", "It is", by="1 hour")
    await use("clock show", "It is")
    await use("clock stop", "put away")
    await use("reminders on", "ping you")
    await use("reminders list", "turn")
    await use("reminders off", "")
    await use("salon narrator", "narrates", character=CAST[1])
    await use("salon narrator", "witnessed", character=CAST[1], off=True)


async def run_enclave(guide):
    use = guide.use
    await use("enclave form", "custom_id")
    await use("enclave create", "is open", cast=f"{LEAD}, {CAST[1]}", topic=guide.prose.text(8), cron="0 0 1 1 *")
    room = guide.stage.discord.threads[-1]
    await use("enclave edit", "40", room=room, turns=40)
    for verb, expected in (("start", "run"), ("pause", "Paused"), ("resume", "Resumed"), ("stop", "Stopped")):
        await use(f"enclave {verb}", expected, room=room)
    await use("enclave status", "40", room=room)
    await use("enclave list", "<#")
    await guide.confirm("salon close", "Closed", room=room)
    await use("character open-to-chat", "now takes", character=CAST[2])
    await use("chat", "Your chat", character=CAST[2])
    await guide.confirm("chat", "has ended", room=guide.stage.discord.threads[-1])


async def move_on(guide):
    use, guild = guide.use, guide.stage.guild
    said = ({"name": LEAD, "is_user": False, "mes": guide.prose.character_line()} for _ in range(200))
    log = "\n".join(map(json.dumps, ({"user_name": "Gwen", "character_name": LEAD}, *said)))
    await use("salon import", "200", ", 200 lines", file=("log.jsonl", log.encode()))
    await use("salon load", "", room=guild.spare_room, scene=await guide.first_offered("salon load", "scene"))
    await guide.confirm("salon close", "Closed", room=guild.spare_room)
    await use("xcard", "is stopped")
    await use("salon open", "is open", room=guild.spare_room, campaign=CAMPAIGN)
    await guide.confirm("salon merge", "Merged", source=guild.spare_room)
    await guide.confirm("salon continue", "goes on", to=guild.last_room)


PARTS = (
    use_menus,
    read,
    change_lines,
    change_the_rest,
    confide,
    moderate,
    keep_campaign,
    write_characters,
    dress,
    keep_lore,
    use_tools,
    keep_time,
    run_enclave,
)
SLOW_PARTS = (move_cards, move_on)
"""These are gone through once."""
