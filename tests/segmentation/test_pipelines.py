"""Other libraries' tokenizers in, and segkit's segmenters out. The lines are model-written."""

import gzip
import io
import json
import math
import pickle
import sys
from importlib.resources import files

import pytest

import segkit

spm = pytest.importorskip("sentencepiece")
tokenizers = pytest.importorskip("tokenizers")
SAMPLE = files("segkit.experiment") / "sample"
TRAIN = [SAMPLE / f"train.{lang}" for lang in ("ar", "en")]
ENGLISH, ARABIC = (segkit.read_lines(SAMPLE / f"dev.{lang}") for lang in ("en", "ar"))
ODD = ["C++ costs 3.5 (or +1)...", "", "THE Hotel's “東京” İ", "كَتَبَ https://example.org/a", "a - b"]


@pytest.fixture(scope="module")
def spm_file(tmp_path_factory):
    model = io.BytesIO()
    lines = iter([line for file in TRAIN for line in segkit.read_lines(file)])
    spm.SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=model, vocab_size=900, minloglevel=2
    )
    path = tmp_path_factory.mktemp("spm") / "pieces.model"
    path.write_bytes(model.getvalue())
    return path


def test_a_sentencepiece_model_gives_its_own_pieces(spm_file):
    pieces = spm.SentencePieceProcessor(str(spm_file)).encode(ENGLISH + ODD, out_type=str)
    assert segkit.segment(spm_file, ENGLISH + ODD, format="sentencepiece") == list(
        map(" ".join, pieces)
    )
    assert (
        segkit.desegment(segkit.segment(spm_file, ENGLISH + ODD), segmenter=spm_file)
        == ENGLISH + ODD
    )


def test_codes_give_their_own_pieces(tmp_path):
    (tmp_path / "codes").write_text("#version: 0.2\nt h\nth e</w>\nh o\n")
    assert segkit.segment(tmp_path / "codes", ["the hot,"], format="subword-nmt") == [
        "the ho@@ t@@ ,"
    ]


def test_a_tokenizer_json_gives_its_own_pieces(tmp_path):
    vocabulary = {piece: number for number, piece in enumerate(["[UNK]", "un", "##do", "do", ","])}
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    model |= {"max_input_chars_per_word": 100, "vocab": vocabulary}
    content = {"version": "1.0", "pre_tokenizer": {"type": "BertPreTokenizer"}, "model": model}
    (tmp_path / "tokenizer.json").write_text(json.dumps(content))
    assert segkit.segment(tmp_path / "tokenizer.json", ["undo, do"]) == ["un +do +, do"]


def test_it_serves_both_sides_and_the_model_keeps_a_copy(spm_file, tmp_path):
    copy = tmp_path / "copy.model"
    copy.write_bytes(spm_file.read_bytes())
    segkit.train(*TRAIN, tmp_path / "model", segmenter=copy, target_segmenter=copy)
    copy.unlink()
    assert segkit.translate(tmp_path / "model", ["أين الفندق؟"]) == ["Where is the hotel?"]
    with pytest.raises(segkit.SegkitError, match="cannot share a lattice"):
        segkit.train(*TRAIN, segmenter=spm_file, lattice=["tok"])


@pytest.mark.parametrize("content", ["plain text here\n", "{broken", "\n\x15junk"])
def test_another_file_is_refused(cli, tmp_path, content):
    (tmp_path / "file").write_text(content)
    outcome = cli("segment", tmp_path / "file", stdin="a")
    assert outcome.code == 1 and "file" in outcome.err and not outcome.out


def test_a_program_with_a_joiner_serves_the_target(tmp_path):
    def program(old, new):
        code = f"print(open(0).read().replace('{old}', '{new}'), end='')"
        return f'{sys.executable} -X utf8 -c "{code}"'

    options = {"program": program("ot", "o@@ t"), "joiner": program("@@ ", ""), "raw": True}
    segkit.train(*TRAIN, tmp_path / "model", target_segmenter="command", target_options=options)
    with pytest.raises(segkit.SegkitError, match="runs only what you name"):
        segkit.load_model(tmp_path / "model")
    given = {f"target.{key}": options[key] for key in ("program", "joiner")}
    assert segkit.translate(tmp_path / "model", ["أين الفندق؟"], options=given) == [
        "Where is the hotel?"
    ]


@pytest.mark.parametrize("marks", ["subword-nmt", "sentencepiece"])
def test_other_marks_give_the_line_back(marks):
    lines = ENGLISH + ODD[:3] + ODD[4:]
    assert segkit.desegment(segkit.segment("chars", lines, format=marks), format=marks) == lines
    cut = segkit.segment("crf", ARABIC, lang="ar", format=marks)
    assert segkit.desegment(cut, lang="ar", format=marks) == list(map(segkit.normalize, ARABIC))


def test_other_marks_cut_the_word_as_it_is_written():
    assert segkit.segment("crf", ["مدرستهم للبيت."], lang="ar", format="sentencepiece") == [
        "▁مدرست هم ▁ل لبيت ."
    ]


def test_a_treebank_is_read_as_its_sentences_and_output_goes_to_a_file(cli, tmp_path):
    lines = ["وبيتهم كبير.", "أين الفندق؟"]
    treebank = tmp_path / "text.conllu"
    segkit.segment("crf", lines, treebank, lang="ar", format="conllu")
    assert cli("segment", "tok", treebank, "-o", tmp_path / "out.gz").out == ""
    assert (
        gzip.decompress((tmp_path / "out.gz").read_bytes()).decode()
        == "وبيتهم كبير .\nأين الفندق ؟\n"
    )
    assert "also an input" in cli("segment", "tok", treebank, "-o", treebank).err


def loaded(path):
    model = tokenizers.Tokenizer.from_file(str(path))
    return model.compile() if hasattr(model, "compile") else model


@pytest.mark.parametrize("name", ["bpe", "unigram"])
@pytest.mark.parametrize("side", [0, 1])
def test_exported_subwords_are_exact_and_lose_nothing(name, side, tmp_path):
    lines = (ARABIC, ENGLISH + [line.upper() for line in ENGLISH])[side]
    segkit.fit(name, tmp_path / "fitted", text=TRAIN[side])
    assert segkit.export(tmp_path / "fitted", tmp_path / "t.json", text=lines).same_lines > 99
    model = loaded(tmp_path / "t.json")
    assert [model.decode(list(model.encode(line).ids)) for line in lines + ODD] == lines + ODD
    own = segkit.segment(tmp_path / "fitted", lines[:1], format="sentencepiece")[0]
    pieces = [model.id_to_token(number) for number in model.encode(lines[0]).ids]
    assert " ".join(pieces).replace("▁", "") == own.replace("▁", "")


def test_a_vocabulary_is_learned_for_any_other(tmp_path):
    assert segkit.export("crf", tmp_path / "t.json", text=TRAIN[0]).kept_boundaries > 90
    with pytest.raises(segkit.SegkitError, match="Give --text"):
        segkit.export("crf", tmp_path / "t.json", lang="ar")
    with pytest.raises(segkit.SegkitError, match="changes words"):
        segkit.export("stem", tmp_path / "t.json", text=TRAIN[1])
    (tmp_path / "mine.json").write_text('{"pre_tokenizer": null}')
    with pytest.raises(segkit.SegkitError, match="exists and is not"):
        segkit.export("crf", tmp_path / "mine.json", text=TRAIN[0])


def test_a_segmenter_is_a_vectorizers_analyzer():
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(analyzer=segkit.Analyzer("crf", "ar")).fit(["وبيتهم.\nبيت"])
    assert pickle.loads(pickle.dumps(vectorizer)).transform(["بيتي"]).sum() == 1
    assert set(vectorizer.vocabulary_) == {"و+", "بيت", "+هم"}


def test_the_figures_of_tokenizer_studies():
    [(_, _, own)] = segkit.corpus_stats([["aab b"]], segmenters=["chars"], gold=["aa +b b"])
    assert (own.pieces_per_word, own.characters_per_piece) == (2, 1)
    assert own.renyi_efficiency == pytest.approx(1) and own.gold_f1 == pytest.approx(400 / 7)
    [(_, _, own)] = segkit.corpus_stats([["a a a b"]])
    assert own.renyi_efficiency == pytest.approx(math.log2(0.75**2.5 + 0.25**2.5) / -1.5)
