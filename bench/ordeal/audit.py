"""Holds the database against what Discord shows and what the provider is owed. It uses none of the bot's own code."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import zip_longest

MARK = re.compile(r"(?:Line|Secret|Reply)\d+\.")
"""Each line that anyone says has one of its own."""


class Audit:
    def __init__(self, home, discord, model, table, cap):
        self._discord, self._guild, self._model, self._table, self._cap = discord, discord.guild, model, table, cap
        with closing(sqlite3.connect(f"file:{home}/soiree.db?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN")
            self._rows = {name: db.execute(sql).fetchall() for name, sql in _QUERIES.items()}
        self.lines = [line for line in self._rows["lines"] if line["text"]]
        self.spent, self.today = self._rows["ledger"][0]["tokens"], self._rows["ledger"][0]["today"]
        self._ephemeral = Counter(mark for text in discord.ephemeral for mark in MARK.findall(text))

    def faults(self):
        for room in self._guild.rooms:
            lines = [each for each in self.lines if str(each["channel_id"]) == room["id"] and not each["private"]]
            yield from self._shown(room, lines)
            yield from self._answered(room, lines)
        yield from self._whispers()
        yield from self._spending()
        said = Counter(mark for line in self.lines if line["kind"] != "notice" for mark in MARK.findall(line["text"]))
        yield from (f"{mark} is saved {times} times" for mark, times in said.items() if times > 1)
        yield from (f"{row[1]} left in {row[0]}" for row in self._rows["waiting"] if row[1])
        yield from (f"Chapters {row[0]} and {row[1]} overlap" for row in self._rows["overlaps"])
        yield from (f"A memory is saved {row[0]} times" for row in self._rows["twins"])

    @property
    def repeats(self):
        """Private replies seen twice, at least once as an ephemeral message, which Discord lets no bot look for."""
        seen = self._ephemeral + sum(map(self._dm_marks, self._guild.dms), Counter())
        return sum(times > 1 for mark, times in seen.items() if mark.startswith("Reply"))

    def _shown(self, room, lines):
        """The same words, in the same order."""
        history = self._guild.history[room["id"]]
        theirs = [each["content"] for each in history if not each["author"].get("bot")]
        ours = [each["content"] for each in history if each["author"].get("bot")]
        for what, shown, by_player in (("players' lines", theirs, True), ("posts", ours, False)):
            saved = [line["text"] for line in lines if (line["kind"] == "player") == by_player]
            yield from _differences(f"#{room['name']}, {what}", shown, saved)
        yield from (f"#{room['name']} shows a secret" for text in ours if "Secret" in text)

    def _answered(self, room, lines):
        """The last line has had its turn, and no line has had two from one character."""
        heard, spoken = (
            Counter(),
            {line["id"] for line in self._rows["lines"] if line["kind"] == "player" and not line["private"]},
        )
        struck = [
            line["id"] for line in self._rows["lines"] if line["struck"] and str(line["channel_id"]) == room["id"]
        ]
        for line in lines:
            if line["input_ids"]:
                newest = max(spoken.intersection(json.loads(line["input_ids"])), default=0)
                # If the line that set the turn off was deleted, an earlier one seems to have.
                heard[line["speaker"], newest] += not any(newest < each < line["id"] for each in struck)
        yield from (f"{name} answered line {key} twice" for (name, key), times in heard.items() if key and times > 1)
        last = max(line["id"] for line in lines if line["kind"] == "player")
        excused = self._cap or any(line["id"] > last and "cannot answer" in line["text"] for line in lines)
        # It may not be among the turn's inputs, since a long run of whispers can push it out of the window.
        read_through = (max(json.loads(line["input_ids"]), default=0) for line in lines if line["input_ids"])
        if not excused and last > max(read_through, default=0):
            yield f"#{room['name']}: line {last} has no answer"

    def _whispers(self):
        private = [line for line in self.lines if line["private"]]
        saved = {line["text"] for line in private}
        confirmed = (text for text in self._table.whispers if self._ephemeral[text])
        yield from (f"{text} was confirmed, and is lost" for text in confirmed if text not in saved)

        account_id = self._table.correspondent["id"]
        written = [each["content"] for each in self._dms(account_id) if not each["author"].get("bot")]
        taken = [line["text"] for line in private if line["kind"] == "player" and str(line["account_id"]) == account_id]
        yield from _differences("DMs", written, taken[1:])  # The first was a command.

        answers = Counter(line["answers"] for line in private)
        # Several whispers in a row get one answer.
        answered_through = {line["audience_id"]: line["id"] for line in self._rows["lines"] if answers[line["id"]]}
        for line in (each for each in private if each["kind"] == "player" and each["to_cast"]):
            if answers[line["id"]] > 1 or line["id"] > answered_through.get(line["audience_id"], 0):
                yield f"{line['text']} has {answers[line['id']]} answers"
        for account_id in self._guild.dms:
            by_dm = self._dm_marks(account_id)
            for line in private:
                if account_id in json.loads(line["hearers"]) and (mark := MARK.match(line["text"])):
                    in_passing = line["kind"] != "player" and self._ephemeral[mark[0]]
                    if by_dm[mark[0]] > 1 or not (by_dm[mark[0]] or in_passing):
                        yield f"{mark[0]} was sent {by_dm[mark[0]]} times by DM"

    def _dms(self, account_id):
        return self._guild.history[self._guild.dms[account_id]["id"]]

    def _dm_marks(self, account_id):
        sent = (each["content"] for each in self._dms(account_id) if each["author"].get("bot"))
        return Counter(mark for text in sent for mark in MARK.findall(text))

    def _spending(self):
        if self._model.tokens > self.spent:
            yield f"The provider is owed for {self._model.tokens} tokens, and the ledger has {self.spent}"
        if self._cap and self.today > self._cap:
            yield f"{self.today} tokens are spent of {self._cap}"


def _differences(what, shown, saved):
    """The first, word by word, since a long line takes several posts."""
    shown, saved = (" ".join(texts).split() for texts in (shown, saved))
    for place, (one, other) in enumerate(zip_longest(shown, saved)):
        if one != other:
            yield f"{what}: Discord has {shown[place : place + 3]}, the database {saved[place : place + 3]}"
            return


_QUERIES = {
    "lines": """SELECT l.*, channel_id, input_ids,
            EXISTS (SELECT 1 FROM audience_members m WHERE m.audience_id = l.audience_id AND character_id) AS to_cast,
            (SELECT json_group_array(CAST(m.account_id AS TEXT)) FROM audience_members m
                WHERE m.audience_id = l.audience_id
                    AND NOT (kind = 'player' AND m.account_id = l.account_id)) AS hearers
        FROM lines l JOIN salons s ON s.id = l.salon_id LEFT JOIN turns t ON t.id = l.turn_id ORDER BY l.id""",
    "ledger": """SELECT coalesce(sum(tokens), 0) AS tokens,
        coalesce(sum(tokens) FILTER (WHERE date(at, 'unixepoch') = date()), 0) AS today FROM ledger""",
    "waiting": " UNION ALL ".join(
        f"SELECT '{queue}', count(*) FROM {queue}"
        for queue in ("outbox", "missives", "errands", 'turns WHERE state = "asking"')
    ),
    "overlaps": """SELECT a.id, b.id FROM chapters a JOIN chapters b USING (audience_id, level)
        WHERE a.id < b.id AND a.first_line <= b.last_line AND b.first_line <= a.last_line""",
    "twins": "SELECT count(*) FROM memories WHERE text != '' GROUP BY character_id, text HAVING count(*) > 1",
}
