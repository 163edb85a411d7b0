"""Results go to standard output as Markdown, and progress to standard error."""

import os
import platform
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def progress(doing):
    print(f"{doing}…", end=" ", file=sys.stderr, flush=True)
    began = time.perf_counter()
    yield
    print(f"{time.perf_counter() - began:.0f} s", file=sys.stderr)


def milliseconds(seconds):
    return f"{1000 * seconds:,.1f}"


def print_table(rows):
    """Each row is a dict, by heading."""
    headings = list(rows[0])
    rule = ["---", *["---:"] * (len(headings) - 1)]
    for cells in (headings, rule, *([row.get(heading, "") for heading in headings] for row in rows)):
        print(f"| {' | '.join(cells)} |")
    print()


def print_machine():
    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cpu = named[1] if named else platform.machine()
    print(f"{cpu}, {len(os.sched_getaffinity(0))} cores, Python {platform.python_version()}.")
