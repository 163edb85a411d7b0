"""Python runs this first in a bot that a benchmark starts. It points discord.py at the stand-in."""

import os

import discord
import yarl

address = os.environ["BENCH_DISCORD"]
discord.http.Route.BASE = f"http://{address}/api"
discord.Asset.BASE = f"http://{address}/cdn"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
