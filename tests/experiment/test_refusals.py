"""Bad input gets one message, before any training."""

import pytest

SYSTEM = "systems.x="


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("data.root=nowhere", "nowhere/test.ar: no such file"),
        ("data.test=held-out", "held-out.ar: no such file"),
        ("data.dev=tuning", "tuning.ar: no such file"),
        ("data.dev=tuning", "add split = {} to [data]. With tuning.runs = 0, no dev set is needed"),
        ("systems.tail.length=3", "written options = { length = ... }"),
        ('systems.tail.plugins=["a.py"]', "It belongs at the top of the file"),
        ("data.gold=gold.conllu", "gold.conllu: no such file"),
        ("systems.tok.lm.text=more.en", "more.en: no such file"),
        ('plugins=["gone.py"]', "gone.py: no such file"),
        ("sorce=ar", "unknown key sorce. Did you mean source?"),
        ("tuning.run=3", "unknown key tuning.run. Did you mean runs?"),
        ("systems.tok.lm.oder=3", "Did you mean order?"),
        ("defaults.prest=standard", "unknown key defaults.prest. Did you mean preset?"),
        ("combinations.all.nbest=3", "Did you mean n_best?"),
        (SYSTEM + '{segmentor="tok"}', "systems.x.segmentor. Did you mean segmenter?"),
        (SYSTEM + '{segmenter=[{name="tok", option={}}]}', "Did you mean options?"),
        (SYSTEM + '{segmenter={latice=["tok", "crf"]}}', "Did you mean lattice?"),
        (SYSTEM + '{segmenter="cfr"}', "systems.x: Unknown segmenter 'cfr'"),
        (SYSTEM + "{}", "systems.x: it names no segmenter"),
        (SYSTEM + "tok", "systems.x cannot be 'tok'. It should be a table"),
        ("systems.tail.options.lenght=1", "no option 'lenght'"),
        ("systems.tail.options.length=long", "option length"),
        ("systems.tail.gold=data/dev.ar", "does not learn from gold"),
        ("systems.tail.target_segmenter=truncate", "loses information"),
        ("systems.tail.preset=best", "preset cannot be 'best'"),
        ('systems={"../x"={segmenter="tok"}}', "'../x' cannot name a file"),
        ('systems."a\\\\b".segmenter=tok', "cannot name a file"),
        ("systems.TOK.segmenter=tok", "two systems or combinations are called 'tok'"),
        ('combinations.tok=["tok", "tail"]', "two systems or combinations are called 'tok'"),
        ('combinations.all=["tok", "tial"]', "combines 'tial', but the systems are tok, tail"),
        ('data.test=["test", "a/test"]', "two sets have one name"),
        ('data.test={dev="test"}', "no other set can be called dev"),
        ("tuning.runs=-1", "tuning.runs cannot be '-1'"),
        ("tuning.runs=1000", "too many"),
        ("format=2", "newer format"),
        ("target=ar", "source and target are the same"),
        ("source.x=1", "source is not a table"),
        ("data.test=[test]", "not valid TOML"),
        ('systems.tail.translations={test="data/test.en"}', "has no file for the set dev"),
        (SYSTEM + '{translations={test="data/dev.en"}}', "has 25 lines, but"),
        (SYSTEM + '{segmented={test="data/test.ar"}}', "has no file for the set train"),
    ],
)
def test_a_wrong_setting_is_named(study, setting, message):
    assert message in study.refusal(setting)


@pytest.mark.parametrize("file", ["train.en", "dev.ar", "test.en.1"])
def test_unequal_line_counts_name_both_files(study, file):
    (study.data / file).write_text("one\ntwo\n")
    message = study.refusal()
    assert f"{file.split('.')[0]}.ar has" in message and file in message
    assert "has 2" in message


def test_an_empty_set(study):
    for lang in ("ar", "en"):
        (study.data / f"test.{lang}").write_text("")
    assert "test.ar is empty" in study.refusal()


def test_other_bytes_name_the_line_and_the_option(study):
    text = (study.data / "dev.ar").read_text("utf-8")
    (study.data / "dev.ar").write_bytes(text.encode("cp1256", "replace"))
    message = study.refusal()
    assert "dev.ar, line 1" in message and "--encoding" in message


def test_a_plain_and_a_compressed_file_of_one_name(study):
    (study.data / "train.ar.gz").write_bytes(b"")
    assert "train.ar.gz are both there" in study.refusal()


def test_a_syntax_error_has_its_line(study):
    study.edit("study.toml", '"en"', "“en”")
    assert "line 3" in study.refusal()


def test_a_folder_that_segkit_did_not_make_is_left_alone(study):
    study.out.mkdir()
    (study.out / "report.html").write_text("mine")
    assert "is not a segkit experiment" in study.refusal()
    assert [path.read_text() for path in study.out.iterdir()] == ["mine"]


def test_an_unknown_key_is_named_with_its_line(cli, tmp_path):
    (tmp_path / "x.toml").write_text('source = "ar"\ntarget = "en"\n[tuning]\nrun = 3  # runs\n')
    assert (
        "x.toml, line 4: unknown key" in cli("run", tmp_path / "x.toml", "-o", tmp_path / "o").err
    )
