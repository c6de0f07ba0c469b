"""The Python functions behind `segkit segment` and `desegment`."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, count
from json import JSONEncoder, loads
from typing import Any, Literal, get_args

from segkit.errors import SegkitError
from segkit.segmentation.analysis import Word, analyze_lines
from segkit.segmentation.contract import Segmenter
from segkit.segmentation.gold import is_conllu, treebank_sentences
from segkit.segmentation.marks import MARK, Join, join_marked
from segkit.segmentation.output_formats import conllu_sentence, json_line
from segkit.segmentation.pipeline import Preprocessor, join_tokens
from segkit.segmentation.registry import PluginFiles, load_registry, plugin_list
from segkit.segmentation.runner import Segmented, Words
from segkit.segmentation.spacing_marks import join_spaced
from segkit.segmentation.spec import Spec
from segkit.segmentation.subword_marks import (
    from_sentencepiece,
    from_subword_nmt,
    sentencepiece_line,
    spaced_pieces,
    subword_nmt_line,
)
from segkit.storage.text_output import check_output, write_lines
from segkit.text.garbage import collecting_seldom
from segkit.text.language import language_of
from segkit.text.normalize import source_folding
from segkit.text.paths import FilePath, source_name
from segkit.text.protected import OWN_PLUS
from segkit.text.reader import Source, clean_line, read_batches
from segkit.text.spacing import detokenize
from segkit.text.structured.fields import Role, in_role

SegmenterOptions = Mapping[str, Any] | None
MarkFormat = Literal["marked", "subword-nmt", "sentencepiece"]
OutputFormat = Literal[MarkFormat, "conllu", "jsonl"]

_WRITERS = {"sentencepiece": sentencepiece_line, "subword-nmt": subword_nmt_line}
_CONLLU_COMMENTS = ("# sent_id", "# newdoc", "# newpar", "# text", "# global")


def load_segmenter(
    segmenter: str | os.PathLike[str],
    lang: str | None = None,
    *,
    options: SegmenterOptions = None,
    plugins: PluginFiles = None,
) -> Segmenter:
    """The plugin's own object, with its bundled or fitted model."""
    runners = Preprocessor(segmenter, lang, options=options, plugins=plugins).runners
    if len(runners) > 1:
        raise SegkitError(f"{segmenter} holds a chain, where one segmenter is needed.")
    return runners[0].ready()


def segment(
    segmenter: Spec,
    text: Source,
    output: FilePath | None = None,
    *,
    lang: str | None = None,
    options: SegmenterOptions = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    fold: bool = False,
    json: bool = False,
    tags: bool = False,
    format: OutputFormat = "marked",
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[Any]:
    """Each line as tokens between spaces or, with `json`, as a list of each word's tokens.

    With `tags`, each word gives its tag in place of its tokens. With another `format`, the result
    is the lines of that format. They are also written to the file `output`, if that is given.
    """
    lang = language_of(text, lang)
    preprocessor = Preprocessor(
        segmenter, lang, options=options, plugins=plugins, tokenized=tokenized, threads=threads
    )
    batches = segment_batches(preprocessor, text, encoding, fold, json, tags, format)
    check_output(output, [text])
    lines = list(chain.from_iterable(batches))
    if output is not None:
        write_lines(output, lines)
    return list(map(loads, lines) if json else lines)


def analyze(
    segmenter: Spec,
    text: Source,
    *,
    lang: str | None = None,
    options: SegmenterOptions = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[list[Word]]:
    """For each line, each word with its offsets, its segments, and their lemmas and tags."""
    lang = language_of(text, lang)
    preprocessor = Preprocessor(
        segmenter, lang, options=options, plugins=plugins, tokenized=tokenized, threads=threads
    )
    batches = read_batches(in_role(text, Role.SOURCE, lang), encoding, clean=False)
    return analyze_lines(preprocessor, list(chain.from_iterable(batches)))


def segment_batches(
    preprocessor: Preprocessor,
    text: Source,
    encoding: str,
    fold: bool,
    as_json: bool,
    tags: bool = False,
    output_format: OutputFormat = "marked",
) -> Iterator[list[str]]:
    """The output lines of `segkit segment`, as the input arrives."""
    if output_format not in get_args(OutputFormat):
        choices = ", ".join(get_args(OutputFormat))
        raise SegkitError(f"There is no format {output_format!r}. Choose from {choices}.")
    if output_format != "marked" and (fold or as_json or tags):
        raise SegkitError(f"--format {output_format} does not go with --fold, --json or --tags.")
    for runner in preprocessor.runners:
        runner.ready()

    fold_token = source_folding(preprocessor.lang)

    @collecting_seldom()
    def written(lines: list[str], first_line: int) -> list[str]:
        if output_format == "jsonl":
            return list(map(json_line, analyze_lines(preprocessor, lines, first_line)))
        if output_format == "conllu":
            analyzed = analyze_lines(preprocessor, lines, first_line)
            return list(
                chain.from_iterable(map(conllu_sentence, count(first_line), lines, analyzed))
            )
        if write := _WRITERS.get(output_format):
            pieces = spaced_pieces(preprocessor, lines, first_line)
            return [write(line, preprocessor) for line in pieces]
        if not (fold or as_json or tags):
            return preprocessor.printed(preprocessor.apply_reversibly(lines, first_line))
        words = preprocessor.words(lines)
        segmented = _tags(preprocessor, words) if tags else preprocessor.segment(words, first_line)
        if fold:
            segmented = [[list(map(fold_token, word)) for word in line] for line in segmented]
        if as_json:
            encode = JSONEncoder(ensure_ascii=False, check_circular=False).encode
            return [encode(line).replace(OWN_PLUS, MARK) for line in segmented]
        return [" ".join(chain.from_iterable(line)) for line in segmented]

    # An outside program is started once, as it may take seconds to load.
    batches, done = _text_batches(text, preprocessor.lang, encoding, output_format != "jsonl"), 0
    for lines in batches if preprocessor.word_aligned else [list(chain.from_iterable(batches))]:
        yield written(lines, done + 1)
        done += len(lines)


def _text_batches(
    text: Source, lang: str | None, encoding: str, clean: bool
) -> Iterator[list[str]]:
    """The lines of a text, or the sentences of a treebank."""
    batches = read_batches(in_role(text, Role.SOURCE, lang), encoding, clean=False)
    first = next(batches, [])
    if first and all(line.startswith("# ") for line in first):  # From a pipe, rows may come later.
        first += next(batches, []) if first[0].startswith(_CONLLU_COMMENTS) else []
    if is_conllu(first):
        rows = list(chain(first, *batches))
        if not (sentences := treebank_sentences(rows, source_name(text))):
            raise SegkitError(f"{source_name(text)} is CoNLL-U without its tabs. Put them back.")
        first = [sentence.text for sentence in sentences]
    for lines in chain([first], batches):
        yield list(map(clean_line, lines)) if clean else lines


def _tags(preprocessor: Preprocessor, sentences: Words) -> Segmented:
    tags = preprocessor.tags(sentences)
    if tags is None:
        raise SegkitError(f"Segmenter {preprocessor.name!r} offers no tags. Leave out --tags.")
    return [[[tag] for tag in line] for line in tags]


def desegment(
    text: Source,
    *,
    segmenter: Spec | None = None,
    lang: str | None = None,
    options: SegmenterOptions = None,
    plugins: PluginFiles = None,
    tokenized: bool = False,
    format: MarkFormat = "marked",
    encoding: str = "utf-8",
) -> list[str]:
    """Segmented lines as ordinary text again, by the plus marks or by the segmenter's rules."""
    batches = desegment_batches(
        text, segmenter, lang, options, plugins, tokenized, format, encoding
    )
    return list(chain.from_iterable(batches))


def desegment_batches(
    text: Source,
    segmenter: Spec | None,
    lang: str | None,
    options: SegmenterOptions,
    plugins: PluginFiles,
    tokenized: bool,
    marks: MarkFormat,
    encoding: str,
) -> Iterator[list[str]]:
    if marks not in get_args(MarkFormat):
        raise SegkitError(
            f"There is no format {marks!r}. Choose from {', '.join(get_args(MarkFormat))}."
        )
    lang, plugins = language_of(text, lang), plugin_list(plugins)
    join: Join = partial(join_tokens, rules=load_registry(plugins).join_for(lang) or join_marked)
    preprocessor = None
    if segmenter:
        preprocessor = Preprocessor(segmenter, lang, options=options, plugins=plugins)
        if not preprocessor.reversible:
            raise SegkitError(f"Segmenter {preprocessor.name!r} loses information: no way back.")
        lang, join = preprocessor.lang, preprocessor.join
        tokenized = tokenized or preprocessor.reads_raw_lines
    for lines in read_batches(text, encoding):
        if marks == "sentencepiece":
            yield list(map(from_sentencepiece, lines))
            continue
        if marks == "subword-nmt":
            lines, join = list(map(from_subword_nmt, lines)), list
        sentences = [line.split() for line in lines]
        if preprocessor and marks == "marked" and (words := preprocessor.join_all(sentences)):
            sentences, join = words, list
        if tokenized:
            yield [" ".join(join(tokens)) for tokens in sentences]
        else:
            joined = (join_spaced(tokens, join) for tokens in sentences)
            yield [detokenize(words, lang, exceptions) for words, exceptions in joined]
