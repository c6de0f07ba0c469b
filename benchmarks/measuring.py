"""What all benchmarks share: where the corpora are, and how a call or a process is timed."""

import gc
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

if not os.environ.get("SEGKIT_DATA"):
    sys.exit("Set SEGKIT_DATA to the folder of corpora. CONTRIBUTING.md gives its layout.")

DATA = Path(os.environ["SEGKIT_DATA"]).resolve()
REFERENCE = DATA.parent / "reference"
"""The tokenized corpora and the model on which Moses is measured."""


class Finished(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of its largest process. Linux counts the caller's own size as a floor."""
    lines: list[str]


def timed(function, *arguments, **options):
    """The seconds of a call, and its result."""
    gc.collect()
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def run(*command, stdin=os.devnull, **options):
    """Measure a whole process. If it fails, so does the benchmark."""
    words = list(map(str, command))
    with (
        Path(stdin).open("rb") as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as messages,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=given, stdout=output, stderr=messages, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0), messages.seek(0)
        if status:
            sys.exit(
                f"{shlex.join(words)} failed:\n{messages.read()[-2000:].decode('utf-8', 'replace')}"
            )
        return Finished(seconds, usage.ru_maxrss / 1e6, output.read().decode().splitlines())


def shell(line, **options):
    return run("bash", "-eo", "pipefail", "-c", line, **options)
