"""The baseline: one model call on the last 25 lines and one webhook post, with no storage, memory or checks."""

import os
from collections import defaultdict, deque

import discord
import litellm

client = discord.Client(intents=discord.Intents.default() | discord.Intents(message_content=True))
system = {"role": "system", "content": os.environ["BENCH_SHEET"]}
history = defaultdict(lambda: deque(maxlen=25))
webhooks = {}


@client.event
async def on_ready():
    print("Connected as", client.user, flush=True)


@client.event
async def on_message(message):
    if message.author.bot:
        return
    lines = history[message.channel.id]
    lines.append({"role": "user", "content": message.content})
    response = await litellm.acompletion(os.environ["SOIREE_MODEL"], [system, *lines])
    reply = response.choices[0].message.content
    lines.append({"role": "assistant", "content": reply})
    if message.channel.id not in webhooks:
        webhooks[message.channel.id] = await message.channel.create_webhook(name="Bare")
    await webhooks[message.channel.id].send(reply, username="Ada", wait=True)


if __name__ == "__main__":
    client.run(os.environ["DISCORD_TOKEN"])
