"""Runs that are killed, interrupted, out of disk, or on a cluster end like one left alone."""

import errno
import json
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

# A process that is started under `nohup` or `&` inherits that Ctrl-C is ignored.
HEEDING_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
SEGKIT = ["-c", f"{HEEDING_CTRL_C}; from segkit.cli import main; main()"]
MANUAL = Path(__file__).parents[2] / "docs/running.md"
FILES = ("results.json", "translations/test/all.txt", "translations/test/tail.txt")


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            kill(process)


def kill(process):
    """With its children: a nanny would leave its worker behind."""
    with suppress(psutil.NoSuchProcess):
        for one in [process, *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                one.kill()


def start_run(study, *flags):
    return started(*SEGKIT, "run", study.file, "-o", study.out, *flags, stderr=subprocess.PIPE)


def wait_for(text, process):
    assert any(text in line for line in process.stderr)


def assert_same(study, first_run):
    for file in FILES:
        assert (study.out / file).read_bytes() == (first_run / "out" / file).read_bytes()


def test_a_killed_and_an_interrupted_run_resume(study, first_run):
    with start_run(study) as process:
        wait_for("] train ", process)
    with start_run(study) as process:
        wait_for("] tune ", process)
        process.send_signal(signal.SIGINT)
        assert process.wait(2) == 130
        assert "resumes" in process.stderr.read()
    assert "prepare target" not in study.computed()
    assert_same(study, first_run)
    assert not list(study.out.rglob("*.partial"))


def test_a_full_disk_is_named_and_the_run_resumes(study, first_run, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("numpy.save", refuse)
        assert '" failed: [Errno 28] No space' in study.run().err
    study.computed()
    assert_same(study, first_run)


def test_a_dry_run_lists_what_a_run_computes_and_writes_nothing(finished):
    added = "systems.cut.segmenter=truncate"
    before = sorted(finished.out.rglob("*"))
    listed = finished.run(added, flags=["--dry-run"]).out.splitlines()
    assert sorted(finished.out.rglob("*")) == before
    assert set(listed) == finished.computed(added) and "train cut" in listed
    assert "Nothing is missing" in finished.run(added, flags=["--dry-run"]).err


def test_pruning_frees_only_what_the_latest_run_did_not_use(finished, cli):
    finished.computed(flags=["--prepare-only"])
    assert "Removed 0 stages" in cli("store", "prune", finished.out).out
    fewer = 'systems={tok={segmenter="tok"}}', 'combinations.all.systems=["tok"]'
    finished.computed(*fewer)
    assert cli("store", "prune", finished.out).code == 0
    assert len(list(finished.out.glob("store/train-*"))) == 1
    assert finished.computed(*fewer) == set()
    assert "not a segkit experiment" in cli("store", "prune", finished.data).err


def test_a_cluster_gives_the_same_results_though_a_worker_dies(study, first_run):
    distributed = pytest.importorskip("distributed")
    documented = re.search(r"dask worker \S+ ([^#\n]*)", MANUAL.read_text("utf-8"))[1].split()
    address_file = study.folder / "scheduler.json"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": study.data}
    local = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
    shared = "--scheduler-file", address_file, *local
    with ExitStack() as stack:
        stack.enter_context(started("-m", "dask", "scheduler", "--port", 0, *shared, **quiet))
        worker = "-m", "dask", "worker", *documented, *shared
        workers = [stack.enter_context(started(*worker, **quiet)) for _ in range(2)]
        deadline = time.monotonic() + 60
        while not (address_file.exists() and address_file.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(address_file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            for facts in client.scheduler_info()["workers"].values():
                assert facts["nanny"] and facts["memory_limit"] == distributed.system.MEMORY_LIMIT
        run = stack.enter_context(start_run(study, "--scheduler", address))
        wait_for("] train ", run)
        kill(workers[0])
        messages = run.communicate(timeout=300)[1]
        assert run.returncode == 0, messages
    assert_same(study, first_run)
