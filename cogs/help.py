"""/help."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls
from bot.discord_io.answers import Interaction, answer, redraw
from bot.discord_io.visits import Visit, needs
from bot.scenes import roles
from bot.scenes.roles import Role

PLAYING = """## Playing
Write in a Salon, and the characters answer. Name one, or reply to it, to have it answer first.
- `((like this))`, `//` and `OOC:` are out of character: the cast never reads them.
- Edit or delete a message, and the story changes with it.
- React to the answer to your line with 🔁 for another try, or ⏪ for the one before.
- `/nudge` calls on a character. `/salon status` shows who is here, and `/recap` the story so far.
- `/whisper` says something in private, and you can carry on by DM. `/inbox` keeps all of it.
- `/mail` sends a letter, and `/ask` a question, to someone who is not here.
- `/roll` throws real dice. `/salon export` gives you the scene to keep, and `/reminders on` a ping for your turn.
- `/persona set` gives you a name in the story. `/privacy` says where your words go, and erases them.
- `/xcard` stops the scene and `/limits add` names a topic to avoid, both anonymously. `/report` calls a moderator.
- Where the server allows it, `/mine submit` offers a character of your own, and `/chat` opens a private thread."""

MODERATING = """## Moderating
- `/salon pause` stops the cast at once. `/line strike`, or deleting a message, takes a line out of the story.
- `/moderate review` has what was reported, flagged or held here. `/moderate mute` and `ban` keep a player out.
- With Manage Server, `/server safety` sets a log channel and the Concierge, and `/server players` quotas."""

RUNNING = """## Running a scene
1. `/salon open`, in a channel, thread or forum post.
2. Choose the cast on the panel, and press **Begin**. Three characters come with the house.
3. `/character import` adds your own from a card, and `/character create` from a form.
- `((! The lights go out.))` is a stage direction, which the cast takes as fact.
- `/inform` has a character know something, `/announce` says it aloud, and `/whispers show` has every secret.
- `/salon settings` sets the pace. `/salon speak` and `/salon rewind` steer the story.
- A message's **Apps** menu has Regenerate, Edit line and Inspect.
- `/memory` shows and corrects what a character remembers, and `/scene` how things stand.
- `/dice settings` says who may roll. `/clock set` starts a story clock, and `/salon narrator` seats one who sees all.
- `/campaign` names other game masters. `/usage` shows what was spent. `/limits rating` marks a Salon mature."""

FURNISHING = """## Going further
- `/character wizard` has a model write a character, and `/character summon` finds one in your own documents.
- `/prompt` and `/subprompt` shape how a character plays, and `/template` how the table writes.
- `/lore` attaches lorebooks and pages, `/wardrobe` dresses the cast, and `/campaign scenario` keeps situations ready.
- `/enclave create` lets characters talk by themselves in a thread, within a budget.
- A seat with the profile `courier` needs no key: you carry its turns to any chat assistant. `/courier` lists them.
- `/tools` switches what the cast can use, `/state` keeps scores and flags, and `/custom` adds mechanics of your own.
- `/picture make` paints the scene, if the operator has set a model for it.
- `/salon continue` moves a scene, and `/salon merge` joins two. `/salon import` brings one in from a file."""


PAGES = {"Running a scene": RUNNING, "Going further": FURNISHING, "Moderating": MODERATING, "Playing": PLAYING}


@app_commands.command(name="help", extras=needs(Role.ANYONE))
async def show_help(interaction: Interaction) -> None:
    """How to play, and how to run a scene"""
    await _show(interaction)


@controls.action("help-page", Role.ANYONE)
async def _turn_page(interaction: Interaction, title: str) -> None:
    await _show(interaction, title)


async def _show(interaction: Interaction, wanted: str = "") -> None:
    visit = Visit.of(interaction)
    titles = list(PAGES)[0 if roles.is_gm(visit.person, visit.server) else -2 if visit.person.moderates else -1 :]
    shown = wanted if wanted in titles else titles[0]
    view = controls.view(*(controls.button(title, _turn_page.id(title)) for title in titles if title != shown))
    await (redraw if interaction.message else answer)(interaction, PAGES[shown], view=view)


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(show_help)
