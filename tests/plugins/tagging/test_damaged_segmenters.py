"""Run these under NUMBA_BOUNDSCHECK=1 too: a kernel that strays then raises IndexError."""

import numpy as np
import pytest

import segkit

ARABIC = ["و+ قال الرجل إن +ه في بيت +ه", "ذهب الولد ل+ المدرسة ب+ سيارة +ها"] * 5
CHINESE = ["我们 喜欢 中国 菜", "他 在 北京 工作"] * 5


def damages(array, chance):
    yield array[: len(array) // 2]
    yield array[..., :0]
    yield array[None]
    yield array.astype(np.float64 if array.dtype.kind != "f" else np.int64)
    for value in (0, -1, 100, 2**30, np.nan):
        with np.errstate(all="ignore"):
            wrong = np.array(value).astype(array.dtype)
        yield np.where(chance.random(array.shape) < (1 if value == 0 else 0.3), wrong, array)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "lang", "part"),
    [("crf", "zh", ""), ("svm", "ar", ""), ("hmm", "ar", ""), ("mada", "ar", "pos")],
)
def test_a_damaged_array_gives_a_result_or_a_message(name, lang, part, tmp_path, drop_checksums):
    gold, folder = ARABIC if lang == "ar" else CHINESE, tmp_path / "model"
    segkit.fit(name, folder, lang=lang, gold=gold)
    drop_checksums(folder)
    text, chance, refused = segkit.desegment(gold[:2], lang=lang), np.random.default_rng(0), 0
    paths = [
        path
        for path in sorted((folder / "1" / part).rglob("*.npy"))
        if path.parent.name != "lexicon"
    ]
    for path in paths:
        sound = np.load(path)
        for damaged in damages(sound, chance):
            np.save(path, damaged)
            try:
                assert len(segkit.segment(folder, text)) == len(text)
            except segkit.SegkitError as error:
                assert "index is out of bounds" not in str(error), path
                refused += 1
        np.save(path, sound)
    assert refused >= 2 * len(paths)
