"""What `commands.py` times: each job as a command, as a function and, if there is one, by a peer.

Every job runs in a folder with `ar/`, `hr/` and `es/`, and writes only into `out/`. `$PEERS` holds
`bin/` (Moses2 and its training programs, KenLM, fast_align), `scripts/` (Moses's) and `farasa/`
(a built FarasaSegmenter). The other peers are among segkit's own dependencies.
"""

from typing import NamedTuple


class Case(NamedTuple):
    name: str
    command: str
    call: str
    peer: tuple[str, str] | None = None
    """Its name and its shell line."""
    sizes: tuple[str, ...] = ("small", "large")
    setup: str = ""
    """A shell line that fills `out/` before each run."""


EXPERIMENT = """
source = "ar"
target = "en"
data.root = "ar"
systems.tok.segmenter = "tok"
systems.fst.segmenter = "fst"
systems.crf.segmenter = "crf"
combinations.all = ["tok", "fst", "crf"]
"""

# The marked text stands in for gold, and the ratings are arbitrary: both serve timing alone.
PREPARATION = r"""
for part in train dev test; do for lang in es en; do
    segkit segment tok es/$part.$lang --fold > es/$part.tok.$lang
done; done
segkit segment mada ar/train.ar > ar/marked.ar
segkit fit bpe --text hr/train.hr -o bpe-hr
segkit train es/train.es es/train.en -o model
segkit train es/train.tok.es es/train.tok.en -o standard --tokenized --preset standard
segkit moses export standard -o exported
segkit lm train es/train.tok.en -o news.arpa --tokenized
segkit lm train es/train.tok.en -o news.lm --tokenized
cut -d ' ' -f 1-8 es/test.tok.en > bags.en
segkit run experiment.toml -o results --set 'data.test={ test = "test", held = "dev" }'
mkdir test dev
for name in tok fst crf; do
    cp results/translations/test/$name.txt test
    cp results/translations/held/$name.txt dev
done
segkit judge sheets test/*.txt --ref ar/test.en -o study --sentences 1000
for rater in 1 2; do
    awk -v r=$rater '{ sub(/"","",""$/, NR % 5 + 1 "," NR * r % 4 + 1 ",") } 1' \
        study/sheets/rater-$rater.csv > sheet && mv sheet study/sheets/rater-$rater.csv
done
"""

_SENTENCEPIECE = "import sys, sentencepiece as s"
_TRAIN_BPE = (
    f"python -c \"{_SENTENCEPIECE}; s.SentencePieceTrainer.train(input='hr/train.hr', "
    "model_prefix='{}/bpe', model_type='bpe', hard_vocab_limit=False)\""
)
_ALIGN = """
paste es/train.tok.es es/train.tok.en | sed 's/\t/ ||| /' > out/both
fast_align -i out/both -d -o -v > out/forward
fast_align -i out/both -d -o -v -r > out/reverse
atools -i out/forward -j out/reverse -c grow-diag-final-and > out/links.grow-diag-final-and
"""
_LMPLZ = "lmplz -o 5 -S 1G -T out --discount_fallback < es/train.tok.en > out/lm.arpa"
_MOSES_TRAINING = f"""{_ALIGN}{_LMPLZ}
mkdir out/model
$PEERS/scripts/training/train-model.perl -root-dir $PWD/out -first-step 4 -f es -e en \
    -corpus $PWD/es/train.tok -alignment-file $PWD/out/links -alignment grow-diag-final-and \
    -reordering msd-bidirectional-fe -lm 0:5:$PWD/out/lm.arpa:8 -cores 2 -parallel
"""
_BINARIZE = """
CreateProbingPT --num-scores 4 --num-lex-scores 6 --log-prob \
    --input-pt peers/table --output-dir {0}/pt
build_binary exported/lm.arpa.gz {0}/lm.bin
"""
_SEARCH = "-threads 2 -search-algorithm 1 -cube-pruning-pop-limit 1000"

FOR_PEERS = rf"""
mkdir peers
{_TRAIN_BPE.format("peers")}
build_binary news.arpa peers/news.bin
paste <(zcat exported/phrase-table.gz) <(zcat exported/reordering-table.gz | sed 's/.*||| //') |
    sed 's/\t\(.*\)/ ||| ||| ||| ||| {{{{LexRO \1}}}}/' | LC_ALL=C sort > peers/table
{_BINARIZE.format("peers")}
sed -E "/^PhraseDictionaryMemory/{{s/^\w+/ProbingPT/; s|path=\S+|path=$PWD/peers/pt|}}
        /^LexicalReordering /s/path=\S+/property-index=0/
        /^KENLM/s|path=\S+|path=$PWD/peers/lm.bin|" exported/moses.ini > peers/moses.ini
"""

_FARASA = (
    "Farasa",
    "FarasaDataDir=$PEERS/farasa/FarasaData/ java -Dfile.encoding=UTF-8 "
    "-jar $PEERS/farasa/FarasaSrc/dist/Farasa.jar -n false < ar/train.ar",
)
_SYSTEMS = "test/tok.txt test/fst.txt test/crf.txt"
_SYSTEM_LIST = repr(_SYSTEMS.split())
_ONCE = ("small",)


def _segment(name, file, peer=None):
    return Case(f"segment {name}", f"segment {name} {file}", f"segment({name!r}, {file!r})", peer)


def _by_line(setup, expression):
    """A peer that is a library, run on the Croatian text."""
    program = (
        f"{setup}; sys.stdout.writelines(' '.join({expression}) + chr(10) for line in sys.stdin)"
    )
    return f'python -c "{program}" < hr/train.hr'


CASES = [
    Case("demo", "demo out/demo", "demo('out/demo')", sizes=_ONCE),
    Case("run", "run experiment.toml -o out/run", "run('experiment.toml', 'out/run')"),
    Case(
        "auto",
        "auto hr --source-lang hr --target-lang en -o out/auto --minutes 1",
        "auto('hr', 'out/auto', source_lang='hr', target_lang='en', minutes=1)",
        sizes=_ONCE,
    ),
    Case("export", "export bpe-hr -o out/x.json", "export('bpe-hr', 'out/x.json')"),
    Case(
        "segment --format jsonl",
        "segment crf ar/train.ar --format jsonl",
        "analyze('crf', 'ar/train.ar')",
    ),
    Case(
        "translate, combination",
        "translate results/models/all ar/test.ar",
        "translate('results/models/all', 'ar/test.ar')",
    ),
    Case("store prune", "store prune results", "store_prune('results')"),
    _segment(
        "tok",
        "es/train.es",
        ("tokenizer.perl", "$PEERS/scripts/tokenizer/tokenizer.perl -q -l es < es/train.es"),
    ),
    *(_segment(name, "ar/train.ar", _FARASA) for name in ("crf", "hmm", "mada")),
    _segment(
        "lemma",
        "hr/train.hr",
        (
            "simplemma",
            _by_line("import sys, simplemma", "simplemma.text_lemmatizer(line, lang='hbs')"),
        ),
    ),
    _segment(
        "bpe-hr",
        "hr/train.hr",
        (
            "sentencepiece",
            _by_line(
                f"{_SENTENCEPIECE}; model = s.SentencePieceProcessor('peers/bpe.model')",
                "model.encode(line, out_type=str)",
            ),
        ),
    ),
    _segment("stem", "hr/train.hr"),
    Case(
        "desegment",
        "desegment ar/marked.ar",
        "desegment('ar/marked.ar')",
        ("detokenizer.perl", "$PEERS/scripts/tokenizer/detokenizer.perl -q < ar/marked.ar"),
    ),
    Case(
        "fit bpe",
        "fit bpe --text hr/train.hr -o out/bpe",
        "fit('bpe', 'out/bpe', text='hr/train.hr')",
        ("sentencepiece", _TRAIN_BPE.format("out")),
    ),
    Case(
        "fit crf",
        "fit crf --gold ar/marked.ar -o out/crf",
        "fit('crf', 'out/crf', gold='ar/marked.ar')",
    ),
    Case("accuracy", "accuracy crf --gold ar/marked.ar", "accuracy('crf', 'ar/marked.ar')"),
    Case("plugins list", "plugins list", "plugins_list()", sizes=_ONCE),
    Case("plugins new", "plugins new x -o out/x", "plugins_new('x', 'out/x')", sizes=_ONCE),
    Case(
        "plugins check",
        "plugins check truncate --text hr/train.hr",
        "plugins_check('truncate', text='hr/train.hr')",
    ),
    Case("combine", f"combine {_SYSTEMS}", f"combine({_SYSTEM_LIST})"),
    Case(
        "combine --dev",
        f"combine {_SYSTEMS} --dev dev --dev-ref ar/dev.en",
        f"combine({_SYSTEM_LIST}, dev='dev', dev_ref=['ar/dev.en'])",
    ),
    Case(
        "score",
        f"score {_SYSTEMS} --ref ar/test.en",
        f"score({_SYSTEM_LIST}, ['ar/test.en'])",
        ("sacrebleu, 2 metrics", f"sacrebleu ar/test.en -i {_SYSTEMS} -m bleu chrf --paired-ar"),
    ),
    Case(
        "score --metrics bleu",
        "score test/crf.txt --ref ar/test.en --metrics bleu",
        "score(['test/crf.txt'], ['ar/test.en'], metrics=['bleu'])",
        (
            "sacrebleu",
            "sacrebleu ar/test.en -i test/crf.txt --confidence --confidence-n 10000",
        ),
    ),
    Case(
        "judge sheets",
        f"judge sheets {_SYSTEMS} --ref ar/test.en -o out/study --sentences 1000",
        f"judge_sheets({_SYSTEM_LIST}, 'out/study', reference='ar/test.en', sentences=1000)",
    ),
    Case("judge results", "judge results study", "judge_results('study')"),
    Case(
        "train",
        "train es/train.es es/train.en -o out/model",
        "train('es/train.es', 'es/train.en', 'out/model')",
        ("Moses, fast_align", _MOSES_TRAINING),
    ),
    Case(
        "tune",
        "tune out/model es/dev.es es/dev.en",
        "tune('out/model', 'es/dev.es', 'es/dev.en')",
        (
            "Moses, 3 rounds of MIRA",
            "$PEERS/scripts/training/mert-moses.pl $PWD/es/dev.tok.es $PWD/es/dev.tok.en "
            "$PEERS/bin/moses2 $PWD/peers/moses.ini --mertdir $PEERS/bin --working-dir $PWD/out "
            "--no-filter-phrase-table --batch-mira --maximum-iterations 3 --threads 2 "
            f"--decoder-flags '{_SEARCH}'",
        ),
        setup="cp -r model out",
    ),
    Case(
        "translate",
        "translate model es/test.es",
        "translate('model', 'es/test.es')",
        ("Moses2", f"moses2 -f peers/moses.ini {_SEARCH} < es/test.tok.es"),
    ),
    Case(
        "moses import",
        "moses import exported/moses.ini -o out/model",
        "moses_import('exported/moses.ini', 'out/model')",
        ("Moses's binarizers", _BINARIZE.format("out")),
    ),
    Case("moses export", "moses export standard -o out/x", "moses_export('standard', 'out/x')"),
    Case(
        "corpus stats",
        "corpus stats es/train.es es/test.es",
        "corpus_stats(['es/train.es', 'es/test.es'])",
    ),
    Case(
        "corpus clean",
        "corpus clean es/train.tok.es es/train.tok.en -o out/x --tokenized",
        "corpus_clean('es/train.tok.es', 'es/train.tok.en', 'out/x', tokenized=True)",
        (
            "clean-corpus-n.perl",
            "$PEERS/scripts/training/clean-corpus-n.perl es/train.tok es en out/x 1 100",
        ),
    ),
    Case(
        "corpus filter",
        "corpus filter es/train.es es/train.en -o out/x",
        "corpus_filter('es/train.es', 'es/train.en', 'out/x', 0.7)",
    ),
    Case(
        "align",
        "align es/train.tok.es es/train.tok.en --tokenized",
        "align('es/train.tok.es', 'es/train.tok.en', tokenized=True)",
        ("fast_align", _ALIGN),
    ),
    Case("glossary", "glossary hr/train.hr hr/train.en", "glossary('hr/train.hr', 'hr/train.en')"),
    Case(
        "lm train",
        "lm train es/train.tok.en -o out/x.arpa --tokenized",
        "lm_train('es/train.tok.en', 'out/x.arpa', tokenized=True)",
        ("KenLM", _LMPLZ),
    ),
    Case(
        "lm score, ARPA",
        "lm score news.arpa es/test.tok.en",
        "lm_score('news.arpa', 'es/test.tok.en')",
        ("KenLM", "query -v summary news.arpa < es/test.tok.en"),
    ),
    Case(
        "lm score, own format",
        "lm score news.lm es/test.tok.en",
        "lm_score('news.lm', 'es/test.tok.en')",
        ("KenLM", "query -v summary peers/news.bin < es/test.tok.en"),
    ),
    Case("lm unscramble", "lm unscramble news.lm bags.en", "lm_unscramble('news.lm', 'bags.en')"),
]
