"""Corpora in other forms, further corpora, filtering and pivoting."""

import csv

import pytest

import segkit

TOK = 'systems={tok={segmenter="tok"}}', "combinations={}", "tuning.runs=0"
BRIDGE = (
    'corpora.ar-nl={languages=["ar", "nl"]}',
    'corpora.en-nl={languages=["en", "nl"]}',
    "defaults.segmenter=tok",
)


def pivot(method):
    return f'systems.{method}={{pivot={{method="{method}", corpora=["en-nl", "ar-nl"]}}}}'


def trained_on(study, name):
    return study.results["systems"][name]["train"]["sentences"]


@pytest.fixture
def bridged(study):
    """The bridge language is English with each word backwards, so that little is lost in it."""
    for name in ("train", "dev"):
        tokens = segkit.segment("tok", study.data / f"{name}.en")
        lines = (
            " ".join(word[::-1].strip("'") for word in line.lower().split()) for line in tokens
        )
        (study.data / f"{name}.nl").write_text("\n".join(lines), "utf-8")
    return study


def test_tables_named_files_and_lists_give_the_plain_files_result(study):
    study.computed(*TOK)
    expected = study.scores()
    pairs = list(zip(study.lines("data/train.en"), study.lines("data/train.ar"), strict=True))
    with (study.data / "start.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("English", "Arabic"), *pairs[:150]])
    for name, side in (("a.txt", 1), ("b.txt", 0)):
        (study.data / name).write_text("\n".join(pair[side] for pair in pairs[150:]), "utf-8")
    table = '{file="start.csv", columns={ar="Arabic", en="English"}}'
    study.computed(*TOK, f'data.train=[{table}, {{files={{ar="a.txt", en="b.txt"}}}}]')
    assert study.scores() == expected


def test_one_corpus_is_split(study):
    study.computed("data.split={dev=20, test=30}", flags=["--prepare-only"])
    parts = [study.lines(f"out/prepared/tok/{name}.en") for name in ("train", "dev", "test")]
    assert list(map(len, parts)) == [350, 20, 30]
    assert sorted(line for part in parts for line in part) == sorted(study.lines("data/train.en"))


def test_a_system_trains_on_its_own_corpora(study):
    for lang in ("ar", "en"):
        study.write(f"data/more.{lang}", study.sample(f"train.{lang}")[400:])
    more = 'corpora.more={languages=["en", "ar"], train="more"}'
    study.computed(*TOK, more, 'systems.both={segmenter="tok", train=["data", "more"]}')
    assert trained_on(study, "both") == 1227
    assert study.scores()["both"]["bleu"] > study.scores()["tok"]["bleu"] + 5


def test_filters_and_sizes(study):
    best = 'systems.best={segmenter="tok", filter={keep=0.5}, common_lm=true}'
    study.computed(*TOK, best, "systems.tok.sizes=[100, 0.5]")
    sizes = {name: trained_on(study, name) for name in study.scores()}
    assert sizes == {"tok": 400, "tok@100": 100, "tok@0.5": 200, "best": 200}
    assert study.results["curves"] == {"tok": {"100": "tok@100", "200": "tok@0.5", "400": "tok"}}


def test_the_three_pivots_share_their_legs_and_combine(bridged):
    methods = ("cascade", "synthetic", "joined")
    together = 'combinations={all={systems=["cascade", "synthetic", "joined"], n_best=2}}'
    titles = bridged.computed(TOK[0], *BRIDGE, *map(pivot, methods), together)
    trained = {title.removeprefix("train ") for title in titles if title.startswith("train ")}
    # The synthetic text may equal the real one, and then one training serves both systems.
    assert trained - {"tok", "synthetic"} == {"ar-nl", "nl-en", "joined"}
    direct = bridged.scores()["tok"]["chrf"]
    for name in (*methods, "all"):
        assert bridged.scores()[name]["chrf"] == pytest.approx(direct, abs=8)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("systems.tok.train=ar-nl", "cannot train on ar-nl, which has other languages"),
        ("systems.tok.train=more", "uses 'more', but the corpora are data, ar-nl, en-nl"),
        ('corpora.en-nl.languages=["en", "de"]', "which share a third language"),
        ("corpora.en-nl.dev=gone", "corpora.en-nl.dev"),
        ("corpora.en-nl.language=nl", "Did you mean languages?"),
        ("systems.cascade.filter.keep=100", "only the synthetic one"),
        ("systems.cascade.train=data", "pivot and train do not go together"),
        ("systems.tok.filter.method=lm", "its filter needs keep"),
        ("systems.tok.sizes=[1.5]", "systems.tok.sizes: 1.5 is neither"),
        ('data.train={files={ar="train.ar"}}', "needs an entry for each of ar and en"),
        ('data.train={fiel="a.tsv"}', "Did you mean file?"),
        ('data={root="data", dev="dev", split={}}', "split takes dev and test out of train"),
    ],
)
def test_a_wrong_setting_is_named(bridged, setting, message):
    assert message in bridged.refusal(*BRIDGE, pivot("cascade"), setting)
