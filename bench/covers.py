"""Misses and false alarms of the guard against blown covers: `python -m bench.covers`.

A language model wrote and labelled the cases. Thresholds are chosen on one half, and the other is reported; no secret
is in both.
"""

import json
from collections import Counter
from itertools import product
from pathlib import Path

from bot.llm.discretion.covers import THRESHOLDS, Thresholds, blown
from bot.memory.recall import LocalModel

from .embedding import FOLDER, MODEL

CASES = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()]
STEPS = [step / 100 for step in range(30, 95, 5)]
FALSE_ALARM_COST = 3
"""In misses. Most replies give nothing away, and each alarm costs a model call."""


def mistakes(cases, embed, thresholds):
    def alarm(case):
        return blown(case["reply"], [case["secret"]], case["public"], embed, thresholds=thresholds) is not None

    return [case for case in cases if alarm(case) != case["blown"]]


def choose(cases, embed):
    """Words must do well alone, since the model may not be loaded. Among equals, the strictest wins."""

    def cost(thresholds):
        wrong = mistakes(cases, None, thresholds) + mistakes(cases, embed, thresholds)
        return sum(1 if case["blown"] else FALSE_ALARM_COST for case in wrong)

    return min((Thresholds(*pair) for pair in product(reversed(STEPS), repeat=2)), key=cost)


def report(cases, embed):
    wrong = [Counter(case["kind"] for case in mistakes(cases, way, THRESHOLDS)) for way in (None, embed)]
    print("| Model-labelled, held out | Cases | Words alone | With meaning |\n|---|---|---|---|")
    for label, is_blown in (("Misses", True), ("False alarms", False)):
        kinds = Counter(case["kind"] for case in cases if case["blown"] == is_blown)
        for name, among in (*((f"{label}: {kind}", [kind]) for kind in kinds), (f"**{label}**", kinds)):
            counts = (sum(counter[kind] for kind in among) for counter in (kinds, *wrong))
            print(f"| {name} | {' | '.join(map(str, counts))} |")
    # In play a reply is held against many secrets, of which it has heard none.
    secrets = {case["secret"] for case in cases}
    strangers = [(case["reply"], sorted(secrets - {case["secret"]}), case["public"]) for case in cases]
    alarms = (sum(blown(*stranger, way) is not None for stranger in strangers) for way in (None, embed))
    print(f"| False alarms: on the {len(secrets) - 1} other secrets | {len(cases)} | {' | '.join(map(str, alarms))} |")


def main():
    model = LocalModel(MODEL, FOLDER)
    model.start().join()
    if not model.ready:
        raise SystemExit(f"{MODEL} could not be loaded.")
    print(f"Chosen on the tuning half: {choose([case for case in CASES if case['half'] == 'tuning'], model.embed)}")
    print(f"In use, with {MODEL}: {THRESHOLDS}\n")
    report([case for case in CASES if case["half"] == "held out"], model.embed)


if __name__ == "__main__":
    main()
