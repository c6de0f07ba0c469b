"""What passes between segkit and a plugin: its input is checked, and its printing kept apart."""

import subprocess
import sys

import pytest

import segkit

NOISY = """
import atexit, os, segkit
print("loading")
atexit.register(print, "leaving")

class Noisy(segkit.WordSegmenter):
    name = "noisy"

    def model_post_init(self, _context):
        print("starting")

    def segment_word(self, word):
        print("splitting")
        os.write(1, b"compiled code")
        return [word]

@segkit.hookimpl
def segkit_segmenters():
    return [Noisy]
"""


def test_a_plugins_printing_goes_to_standard_error(tmp_path):
    (plugin := tmp_path / "noisy.py").write_text(NOISY)
    command = [sys.executable, "-c", "from segkit.cli import main; main()", "segment", "noisy"]
    done = subprocess.run(
        [*command, "--plugin", plugin], input="a\nb\n", capture_output=True, text=True
    )
    assert done.stdout == "a\nb\n"
    for noise in ("loading", "starting", "splitting", "compiled code", "leaving"):
        assert noise in done.stderr


def test_in_python_too(tmp_path, capsys):
    (plugin := tmp_path / "noisy.py").write_text(
        NOISY.replace('atexit.register(print, "leaving")', "")
    )
    assert segkit.segment("noisy", ["a"], plugins=plugin) == ["a"]
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.split() == ["loading", "starting", "splitting"]


@pytest.mark.parametrize(
    ("name", "lang"),
    [("tok", "en"), ("crf", "ar"), ("hmm", "ar"), ("crf", "zh"), ("lemma", "hr"), ("stem", "en")],
)
@pytest.mark.parametrize("sentences", ["ab", ["ab cd"], [["a", ""]], [[" "]], [["a b"]], [[1]]])
def test_a_segmenter_object_refuses_what_is_no_list_of_words(name, lang, sentences):
    with pytest.raises(segkit.SegkitError, match=r"takes a list|must be text without spaces"):
        segkit.load_segmenter(name, lang).segment(sentences)


def test_a_segmenter_object_takes_any_iterables_but_no_string_to_join():
    segmenter = segkit.load_segmenter("crf", "ar")
    assert segmenter.segment(iter([iter(["وبيت"]), ()])) == [[["و+", "بيت"]], []]
    with pytest.raises(segkit.SegkitError, match="list of tokens"):
        segmenter.join("و+ بيت")


def test_a_plugin_gets_the_code_that_it_knows_its_language_by():
    class German(segkit.WordSegmenter):
        name, languages = "german", ("deu", "gsw")

        def segment_word(self, word):
            return [self.lang]

    assert segkit.segment(German, ["a"], lang="de") == segkit.segment(German, ["a"], lang="deu")
    assert segkit.segment(German, ["a"], lang="de") == ["deu"]
