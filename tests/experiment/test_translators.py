"""Another toolkit as a system, with a tiny stand-in that translates token by token."""

import json
import sys

import pytest

STAND_IN = """
import collections, json, pathlib, sys

job, model, *rest = sys.argv[1:]
table = pathlib.Path(model, "table.json")
if job == "train":
    sides = [open(file, encoding="utf-8").read().splitlines() for file in rest]
    seen = collections.Counter(" ".join(sides[1]).split())
    counts = collections.defaultdict(collections.Counter)
    for source, target in zip(*sides):
        for token in source.split():
            counts[token].update(target.split())
    best = {key: max(own, key=lambda w: own[w] ** 2 / seen[w]) for key, own in counts.items()}
    table.write_text(json.dumps(best))
else:
    best = json.loads(table.read_text())
    for number, line in enumerate(sys.stdin):
        words = [best[token] for token in line.split() if token in best]
        if not rest:
            print(*words)
        for rank in range(int(rest[0]) if rest else 0):
            print(number, "|||", *words[: len(words) - rank], "||| x= 0 |||", -rank)
"""
PLUGIN = """
import segkit


class Echo(segkit.Translator):
    name = "echo"
    drop: int = 0

    def train(self, files, folder):
        (folder / "line").write_bytes(files.dev_target.read_bytes().splitlines()[0])

    def translate(self, folder, lines, n_best):
        return [(folder / "line").read_text()] * (len(lines) - self.drop)


@segkit.hookimpl
def segkit_translators():
    return [Echo]
"""


def outside(train="{source} {target}", translate=""):
    python = f"{sys.executable} -X utf8 toy.py"
    commands = f"{python} train {{model}} {train}", f"{python} translate {{model}} {translate}"
    table = "translator={{train={}, translate={}}}".format(*map(json.dumps, commands))
    return f'systems.toy={{segmenter="crf", target_segmenter="morfessor", {table}}}'


@pytest.mark.parametrize("translate", ["", "{n_best}"])
def test_it_is_trained_once_scored_and_combined(finished, translate):
    (finished.folder / "toy.py").write_text(STAND_IN)
    settings = outside(translate=translate), 'combinations.all.systems=["tok", "toy"]'
    assert "train toy" in finished.computed(*settings)
    assert finished.scores()["toy"]["chrf"] > 10
    assert "+" not in "".join(finished.lines("out/translations/test/toy.txt"))
    assert (finished.out / "models/toy/table.json").is_file()
    weights = json.loads((finished.out / "models/all/weights.json").read_bytes())
    assert weights["systems"]["toy"]["n_best"] == bool(translate)
    assert "train toy" not in finished.computed(*settings)
    (finished.folder / "toy.py").write_text(STAND_IN + "# edited")
    assert "train toy" in finished.computed(*settings)


def test_faults_are_named(finished):
    assert "{sorce} is unknown" in finished.run(outside(train="{sorce}")).err
    assert "ended with status 2" in finished.run(outside()).err
    unknown = finished.run('systems.toy={segmenter="tok", translator="marian"}')
    assert "the translators are commands" in unknown.err


def test_a_plugin_offers_one(finished):
    (finished.folder / "echo.py").write_text(PLUGIN)
    flags = ["--plugin", finished.folder / "echo.py"]
    finished.computed('systems.echo={segmenter="tok", translator="echo"}', flags=flags)
    assert set(finished.lines("out/translations/test/echo.txt")) == {
        finished.lines("data/dev.en")[0]
    }
    short = 'systems.echo={segmenter="tok", translator={name="echo", options={drop=1}}}'
    assert "It must give one for each" in finished.run(short, flags=flags).err
