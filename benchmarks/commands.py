"""Every command and its Python function, on a small and a large input: `make bench`.

SEGKIT_DATA=... python benchmarks/commands.py [--peers DIR] [--inputs DIR] [NAME...]

NAME keeps the rows that start with it. `command_cases.py` says what DIR of --peers holds. --inputs
keeps the prepared files for another run.
"""

import argparse
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

from command_cases import CASES, EXPERIMENT, FOR_PEERS, PREPARATION
from measuring import DATA, run, shell

CORPORA = {"globalvoices-ar-en": "ar", "software-hr-en": "hr", "wmtnews-es-en": "es"}
# The lines taken for training, and for each of dev and test. A function's first call is on other
# lines than its timed one, so that it has loaded its code and has seen little of the text.
SIZES = {
    "first": (slice(1000, 1200), slice(100, 120)),
    "small": (slice(1000), slice(100)),
    "large": (slice(None), slice(None)),
}
FUNCTION = """
import os, sys, time
import segkit
for folder in sys.argv[2:]:
    os.chdir(folder)
    start = time.perf_counter()
    eval(sys.argv[1])
print(time.perf_counter() - start)
"""
REPEAT_BELOW_SECONDS = 3


def prepare(folder, size):
    """Write each corpus under its language, as `ar/train.en`, and make what the commands read."""
    train, held_out = SIZES[size]
    for corpus, lang in CORPORA.items():
        (folder / lang).mkdir(parents=True)
        for file in (DATA / "parallel" / corpus).glob("[dt]*"):
            lines = train if file.stem == "train" else held_out
            with file.open("rb") as text:
                chosen = b"".join(islice(text, lines.start, lines.stop))
            (folder / lang / file.name).write_bytes(chosen)
    (folder / "experiment.toml").write_text(EXPERIMENT)
    shell(PREPARATION, cwd=folder)


def best(measure, folders, setup):
    """The fastest of three runs, or the only one where it is long. Each gets a new `out/`."""
    runs = []
    while len(runs) < 3 and all(one.seconds < REPEAT_BELOW_SECONDS for one in runs):
        for folder in folders:
            shell(f"rm -rf out; mkdir out; {setup}", cwd=folder)
        runs.append(measure())
    return min(runs)


def row(case, root, size, peers):
    folders = root / "first", root / size

    def call():
        done = run(sys.executable, "-c", FUNCTION, f"segkit.{case.call}", *folders)
        return done._replace(seconds=float(done.lines[-1]))

    command = best(lambda: shell(f"segkit {case.command}", cwd=root / size), folders, case.setup)
    function = best(call, folders, case.setup)
    cells = [f"`{case.name}`", size, f"{command.seconds:.2f}", f"{1000 * command.gigabytes:.0f}"]
    cells += [f"{function.seconds:.2f}", f"{1000 * function.gigabytes:.0f}"]
    if not (peers and case.peer):
        return [*cells, "", "", "", ""]
    name, line = case.peer
    seconds = best(lambda: shell(line, cwd=root / size, env=peers), folders, case.setup).seconds
    ratios = (f"{seconds / own.seconds:.1f}" for own in (command, function))
    return [*cells, name, f"{seconds:.2f}", *ratios]


def main(root, names, peers):
    for size in SIZES:
        if not (root / size).exists():
            prepare(root / size, size)
    environment = None
    if peers:
        environment = os.environ | {"PEERS": str(peers.resolve()), "OMP_NUM_THREADS": "2"}
        environment["PATH"] += f"{os.pathsep}{peers.resolve() / 'bin'}"
        for size in ("small", "large"):
            if not (root / size / "peers").exists():
                shell(FOR_PEERS, cwd=root / size, env=environment)
    print(
        "| Job | Input | Command, s | MB | Function, s | MB | Peer | s | ÷ command | ÷ function |"
    )
    print("|---|---|--:|--:|--:|--:|---|--:|--:|--:|")
    for case in CASES:
        if case.name.startswith(tuple(names or [""])):
            for size in case.sizes:
                print("|", " | ".join(row(case, root, size, environment)), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--inputs", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main((given.inputs or Path(scratch)).resolve(), given.names, given.peers)
