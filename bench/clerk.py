"""A scripted staff model. It fills in the fields that a task names, at the full length that the task allows."""

import json
import re

NOTES = 3
CHAPTERS_PER_DEAL = 10


def fill_form(prose, texts):
    """`texts` are the messages of the request: the rules, the numbered lines, and last of all the task."""
    task, chance = texts[-1], prose.chance
    lines = re.findall(r"^\[(\d+)\] (\w+): (.*)", texts[1], re.MULTILINE)
    form = {}
    if "`summary`" in task:
        form["summary"] = prose.text(int(re.search(r"at most (\d+) words", task)[1]))
    if "`place`" in task:
        people = [{"name": name, "doing": prose.words(5)} for name in dict.fromkeys(name for _, name, _ in lines)]
        form |= {"place": prose.words(4), "time": prose.words(3), "people": people}
    if "`notes`" in task and lines:
        form["notes"] = [
            {"about": name, "text": prose.text(16), "lines": [int(number)], "importance": chance.randint(1, 5)}
            for number, name, _ in chance.choices(lines, k=NOTES)
        ]
    if "`deals`" in task and len(lines) > 1 and chance.randrange(CHAPTERS_PER_DEAL) == 0:
        (number, proposer, _), (_, party, said) = lines[-2:]
        proposal = {"proposer": proposer, "party": party, "proposed_in": int(number), "terms": prose.words(8)}
        form["deals"] = [proposal | {"answer": "yes", "quote": said.partition(".")[0]}]
    return json.dumps(form)
