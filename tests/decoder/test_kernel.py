import os
import subprocess
import sys


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "caller.py").write_text(
        "from segkit_decoder.kernel import kernel\nfrom .callee import value\n"
        "@kernel\ndef run():\n    return value()\n"
    )

    def run(value):
        (tmp_path / "own" / "callee.py").write_text(
            f"from segkit_decoder.kernel import step\n@step\ndef value():\n    return {value}\n"
        )
        program = "from own.caller import run; print(run(), len(run.stats.cache_hits))"
        return subprocess.check_output(
            [sys.executable, "-B", "-c", program],
            cwd=tmp_path,
            env={**os.environ, "SEGKIT_CACHE": str(tmp_path / "cache")},
            text=True,
        ).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
