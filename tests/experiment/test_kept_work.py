"""A run never replaces or deletes a file that has changed since segkit wrote it."""

import json

import segkit


def tune_further(study):
    segkit.tune(study.out / "models/tok", study.data / "test.ar", study.data / "test.en")
    return segkit.translate(study.out / "models/tok", study.data / "test.ar", n_best=2)


def test_edits_stay_in_place_while_segkit_has_nothing_new(finished):
    expected, table = tune_further(finished), finished.run().out
    finished.write("out/translations/test/tail.txt", ["mine"])
    finished.write("out/results.json", ["mine"])
    for _ in range(2):
        assert finished.computed() == set() and finished.last.out == table
        assert "models/tok/weights.json has changed" in finished.last.err
        assert "translations/test/tail.txt has changed" in finished.last.err
    assert finished.lines("out/translations/test/tail.txt") == ["mine"]
    model, source = finished.out / "models/tok", finished.data / "test.ar"
    assert segkit.translate(model, source, n_best=2) == expected


def test_a_tuned_model_is_moved_whole_when_a_new_one_needs_its_place(finished):
    expected, source = tune_further(finished), finished.data / "test.ar"
    finished.computed("systems.tok.phrase_length=2")
    assert f"Your version is now {finished.out / 'kept/1/models/tok'}" in finished.last.err
    assert segkit.translate(finished.out / "kept/1/models/tok", source, n_best=2) == expected
    published = finished.lines("out/translations/test/tok.txt")
    assert segkit.translate(finished.out / "models/tok", source) == published


def test_a_tuned_model_outlives_its_system(finished):
    expected = tune_further(finished)
    finished.computed('systems={tail={segmenter="tail"}}', "combinations={}")
    assert "no longer part of the experiment" in finished.last.err
    assert not (finished.out / "translations/test/tok.txt").exists()
    model, source = finished.out / "models/tok", finished.data / "test.ar"
    assert segkit.translate(model, source, n_best=2) == expected


def test_a_damaged_model_is_set_aside_and_restored(finished):
    (finished.out / "models/tok/features.npy").write_bytes(b"cut")
    finished.computed()
    assert (finished.out / "kept/1/models/tok/features.npy").read_bytes() == b"cut"
    assert segkit.load_model(finished.out / "models/tok")


def test_edits_are_told_from_old_files_in_a_folder_of_format_1(finished):
    files = sorted(json.loads((finished.out / "segkit.json").read_bytes())["files"])
    manifest = {"kind": "experiment", "format": 1, "files": files}
    (finished.out / "segkit.json").write_text(json.dumps(manifest))
    finished.write("out/tables/test.md", ["mine"])
    finished.computed("combinations={}")
    kept = [path for path in (finished.out / "kept").rglob("*") if path.is_file()]
    assert [path.read_text() for path in kept] == ["mine\n"]


def test_a_file_managers_file_does_not_make_a_folder_the_users(study):
    study.out.mkdir()
    (study.out / ".DS_Store").touch()
    assert study.run(flags=["--prepare-only"]).code == 0
