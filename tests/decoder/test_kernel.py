"""The kernel cache, through fresh processes."""

import os
import subprocess
import sys
import time

import pytest

PROGRAM = "from own.caller import run; print(run(), len(run.stats.cache_hits))"
CALLEE = "from segkit_decoder.kernel import step\n@step\ndef value():\n    return {}\n"


class Package:
    def __init__(self, folder, imports="", expression="7"):
        self.folder, self.cache = folder, folder / "cache"
        self.write(
            "own/caller.py",
            f"from segkit_decoder.kernel import kernel\n{imports}\n"
            f"@kernel\ndef run():\n    return {expression}\n",
        )

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def start(self, program=PROGRAM):
        return subprocess.Popen(
            [sys.executable, "-B", "-c", program],
            cwd=self.folder,
            env={**os.environ, "SEGKIT_CACHE": str(self.cache)},
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, program=PROGRAM):
        """The kernel's result, and its number of cache hits."""
        return tuple(map(int, self.start(program).communicate()[0].split()))

    def entries(self):
        return sorted(self.cache.glob("kernels/*"))


@pytest.mark.parametrize(
    ("imports", "expression", "file", "content"),
    [
        ("from .callee import value", "value()", "own/callee.py", CALLEE),
        ("from own import sizes", "sizes.SIZE", "own/sizes.py", "SIZE = {}"),
        ("import other.sizes", "other.sizes.SIZE", "other/sizes.py", "SIZE = {}"),
        ("SIZE = int(open('size.txt').read())", "SIZE", "size.txt", "{}"),
    ],
)
def test_an_entry_is_used_until_an_input_changes(tmp_path, imports, expression, file, content):
    package, results = Package(tmp_path, imports, expression), []
    for value in (1, 1, 2):
        package.write(file, content.format(value))
        results.append(package.run())
    assert results == [(1, 0), (1, 1), (2, 0)]
    assert len(package.entries()) == 1


def test_the_order_of_an_arguments_fields_counts(tmp_path):
    package = Package(tmp_path)
    package.write(
        "own/caller.py",
        "from segkit_decoder.kernel import kernel\n@kernel\ndef run(pair):\n    return pair.a\n",
    )
    program = "from own import caller, pair; print(caller.run(pair.Pair(a=1, b=2)))"
    for fields in ("a b", "b a"):
        package.write(
            "own/pair.py", f"import collections as c\nPair=c.namedtuple('Pair','{fields}')"
        )
        assert package.run(program) == (1,)


def test_a_damaged_entry_is_compiled_again(tmp_path):
    package = Package(tmp_path)
    package.run()
    [entry] = package.entries()
    sound = entry.read_bytes()
    for damaged in (b"", sound[: len(sound) // 2], sound[:2000] + b"x" * 9 + sound[2009:]):
        entry.write_bytes(damaged)
        assert package.run() == (7, 0)
    assert package.run() == (7, 1)


def test_processes_fill_the_cache_together_and_drop_unused_entries(tmp_path):
    package = Package(tmp_path)
    unused = package.cache / "kernels" / "folder" / "entry"
    unused.parent.mkdir(parents=True)
    unused.touch()
    os.utime(unused, (0, time.time() - 40 * 24 * 3600))
    processes = [package.start() for _ in range(3)]
    assert [process.communicate()[0].split()[0] for process in processes] == ["7"] * 3
    assert package.run() == (7, 1)
    assert len(package.entries()) == 1
