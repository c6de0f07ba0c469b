"""The `segkit` command. Each public module here is one command, and offers it as `app`.

A module's docstring is its command's help. Only the command that is called is imported, so the
list of all commands appears at once.
"""

import ast
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from segkit.errors import SegkitError
from segkit.messages import show_messages
from segkit.text.garbage import OBJECTS_PER_COLLECTION

_SECTIONS = {
    "Compare segmenters": ("auto", "demo", "run", "store"),
    "Split words": ("segment", "desegment", "fit", "accuracy", "export", "plugins"),
    "Combine and evaluate translations": ("combine", "score", "judge"),
    "Build one system": ("train", "tune", "translate", "moses"),
    "Study a corpus": ("corpus", "align", "glossary", "lm"),
}


class _Sections(TyperGroup):
    """Lists the commands by use, in the order in which a new user needs them."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in _SECTIONS.items():
            summaries = [(self.commands[name].help or "").splitlines()[0] for name in names]
            with formatter.section(title):
                formatter.write_dl(zip((n.ljust(width) for n in names), summaries, strict=True))


def build_app(arguments: Sequence[str] | None = None) -> typer.Typer:
    """With all commands, or with as much as is needed for these arguments."""
    app = typer.Typer(
        cls=_Sections,
        help="Compare word segmenters by the translations they lead to, and combine their systems.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    names = [name for section in _SECTIONS.values() for name in section]
    called = (
        names if arguments is None else [one for one in arguments if not one.startswith("-")][:1]
    )
    wanted = [name for name in called if name in names]
    for name in wanted:
        app.add_typer(importlib.import_module(f"{__name__}.{name}").app)
    if not wanted:
        for name in names:
            source = Path(__file__).with_name(f"{name}.py").read_text("utf-8")
            app.command(name, help=ast.get_docstring(ast.parse(source)))(lambda: None)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("segkit", version("segkit-mt"))
        raise typer.Exit


def _global_options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version and exit."
    ),
) -> None:
    """Options that come before the command."""


@contextmanager
def _own_standard_output() -> Iterator[None]:
    """Results get a private copy of the stream, and the process's own goes to standard error.

    That catches what a plugin's compiled code or child processes write, even at exit.
    """
    shared = sys.stdout
    with os.fdopen(os.dup(shared.fileno()), "w", encoding="utf-8", newline="\n") as private:
        sys.stdout = private
        os.dup2(sys.stderr.fileno(), shared.fileno())
        try:
            yield
        finally:
            sys.stdout = shared


def main(arguments: list[str] | None = None) -> None:
    show_messages()
    # Kernels run under segkit's own threads; a second pool inside numpy would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and text make millions of objects and few cycles. Seek those seldom, and not at exit.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        app = build_app(sys.argv[1:] if arguments is None else arguments)
        is_whole_process = arguments is None and sys.stdout is sys.__stdout__ and sys.stderr
        with _own_standard_output() if is_whole_process else nullcontext():
            app(arguments, prog_name="segkit")
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        sys.exit(1)
    except (SegkitError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    except MemoryError:
        print(
            "Error: out of memory. Use less text, fewer --threads or more memory.", file=sys.stderr
        )
        sys.exit(1)
