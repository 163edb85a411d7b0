"""The real `soiree demo` process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def demo_process(folder, **variables):
    """Gives the process and the page's address. Its data folder is `folder/home`, its temporary one `folder/tmp`."""
    (folder / "tmp").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    own = {"SOIREE_HOME": str(folder / "home"), "TMPDIR": str(folder / "tmp"), "PYTHONUTF8": "1"}
    with subprocess.Popen(
        [sys.executable, "-c", "from bot.cli.main import app; app()", "demo", "--no-browser"],
        env=kept | own | variables,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/#\S+", said)):
                line = process.stdout.readline()
                assert line, f"the demo did not start:\n{said}"
                said += line
            yield process, address[0]
        finally:
            process.kill()
