"""The rest of Discord that commands reach: threads, members and DMs. It also notes the bot's CPU time."""

from .discord_server import DiscordServer, route
from .guild import ALL_PERMISSIONS, Guild, snowflake

ADMINISTRATOR, MANAGE_SERVER = 1 << 3, 1 << 5


class GuildWithGuest(Guild):
    """One member is no manager, and so can be muted."""

    def __init__(self):
        super().__init__()
        self.guest, self.staff_role = self.player | {"id": snowflake()}, snowflake()
        self.last_room = self.add_room()

    def payload(self):
        [everyone] = (payload := super().payload())["roles"]
        fewer = str(int(ALL_PERMISSIONS) & ~ADMINISTRATOR & ~MANAGE_SERVER)
        return payload | {"roles": [everyone | {"permissions": fewer}, everyone | {"id": self.staff_role}]}

    def member(self, user):
        return super().member(user) | {"roles": [] if user is self.guest else [self.staff_role]}


class FullerDiscord(DiscordServer):
    def __init__(self):
        super().__init__()
        self.guild = GuildWithGuest()
        self.cpu_seconds = lambda: 0
        self.cpu = {}
        """By an interaction's `sent_at`: the bot's CPU seconds when it was sent, acknowledged and answered."""
        self.threads = []

    def dispatch(self, event, data):
        if event == "INTERACTION_CREATE":
            self.cpu[self.interactions[data["token"]].sent_at] = [self.cpu_seconds()] * 3
        return super().dispatch(event, data)

    async def _rest(self, request):
        if request.path.endswith("/callback"):
            self.cpu[self.interactions[request.path.split("/")[-2]].sent_at][1] = self.cpu_seconds()
        return await super()._rest(request)

    def _answer(self, interaction, body):
        self.cpu[interaction.sent_at][2] = self.cpu_seconds()
        return super()._answer(interaction, body)

    @route("POST /channels/*/threads")
    def _open_thread(self, body, parent_id):
        guild = self.guild
        metadata = {"archived": False, "auto_archive_duration": 10080, "archive_timestamp": "2027-01-01T00:00:00+00:00"}
        thread = {"id": snowflake(), "guild_id": guild.id, "parent_id": parent_id, "owner_id": guild.bot["id"]}
        thread |= {"name": body["name"], "type": body["type"], "message_count": 0, "member_count": 1}
        self.threads.append(thread | {"thread_metadata": metadata})
        return self.dispatch("THREAD_CREATE", self.threads[-1])

    @route("PUT /channels/~/thread-members/~", "PUT /channels/~/pins/~", "PUT /channels/~/messages/pins/~")
    def _accept(self, body):
        return None

    @route("GET /users/@me/guilds")
    def _all_guilds(self, body):
        return [self.guild.payload()]

    @route("GET /guilds/~")
    def _one_guild(self, body):
        return self.guild.payload()

    @route("GET /guilds/~/channels")
    def _all_channels(self, body):
        return self.guild.rooms

    @route("GET /guilds/~/members/*")
    def _one_member(self, body, user_id):
        guild = self.guild
        return guild.member(next(each for each in (guild.owner, guild.player, guild.bot) if each["id"] == user_id))

    @route("POST /users/@me/channels")
    def _open_dm(self, body):
        recipient = self._one_member(None, str(body["recipient_id"]))["user"]
        return {"id": recipient["id"], "type": 1, "recipients": [recipient]}
