"""Write docs/reference.md from the code's help texts and docstrings. Run it by `make reference`.

To change the reference, change the description where the option, key or function is defined.
"""

import inspect
import json
import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import pydantic
import typer.main
from pydantic.fields import FieldInfo

import segkit
from segkit.cli import build_app
from segkit.experiment import config, data_config
from segkit.segmentation import hooks
from segkit.segmentation.plugins import Option, attribute_docstrings
from segkit.settings import Settings
from segkit.translation.model import TranslationModel
from segkit.translation.settings import LanguageModelSettings

PAGE = Path(__file__).with_name("reference.md")

INTRODUCTION = """\
# Reference

`make reference` writes this page from the code, so do not edit it by hand. It lists the
[commands](#commands), the [keys of an experiment file](#experiment-keys), the
[segmenters' options](#segmenter-options), the [Python functions](#python-functions), and the
[classes](#plugin-classes), [hooks](#hooks) and [helpers](#helpers-for-plugins) for plugins."""

COMMANDS_INTRODUCTION = """\
A command reads text from a file or standard input, and prints its result to standard output.
Progress and warnings go to standard error. Bad input ends with one message and exit status 1, and a
wrong option with status 2. `-o` is short for `--output`."""

# The page that explains each command, by the command's first word.
GUIDES = {
    "accuracy": "segmenters.md#accuracy",
    "align": "corpora.md#word-alignment",
    "auto": "comparing.md#let-segkit-choose",
    "combine": "combining.md",
    "corpus": "corpora.md",
    "demo": "comparing.md#run-the-demo",
    "desegment": "segmenters.md",
    "export": "neural.md#export-a-segmenter",
    "fit": "morphology.md",
    "glossary": "corpora.md#glossaries",
    "judge": "scoring.md#human-evaluation",
    "lm": "corpora.md#language-models",
    "moses": "moses.md",
    "plugins": "plugins.md",
    "run": "running.md",
    "score": "scoring.md",
    "segment": "segmenters.md",
    "store": "running.md#the-output-folder",
    "train": "translation.md#training",
    "translate": "translation.md#translating",
    "tune": "translation.md#tuning",
}

# An option is described once, as a shared one, if this many commands have it.
LEAST_SHARING_COMMANDS = 4

# The tables of an experiment file. Keys that a system may take from [defaults] stand only there.
TABLES: dict[str, type[Settings]] = {
    "Top level": config.Experiment,
    "`[data]`": data_config.Data,
    "`[data.split]`": data_config.Parts,
    "`[corpora.NAME]`": data_config.FurtherCorpus,
    "`[defaults]` or `[systems.NAME]`": config.Defaults,
    "`[systems.NAME]` only": config.System,
    "`[systems.NAME.lm]`": LanguageModelSettings,
    "`[systems.NAME.filter]`": config.Filter,
    "`[systems.NAME.pivot]`": config.Pivot,
    "`[tuning]`": config.Tuning,
    "`[combinations.NAME]`": config.Combination,
}

BASE_CLASSES = (segkit.Segmenter, segkit.WordSegmenter, segkit.Metric, segkit.Translator)
FUNCTIONS_WITHOUT_COMMAND = ("analyze", "load_model", "load_segmenter")
# Functions return these, but their fields are not for users.
OPAQUE_RESULTS = (TranslationModel, segkit.Segmenter)


# Markdown

OPTION = re.compile(r"--set [\w.]+=\w+|--[a-z][a-z-]*")


def one_line(text: str | None) -> str:
    """The text on one line. Outside backticks, options become code and `<` is escaped."""
    parts = re.split(r"(`[^`]*`)", " ".join((text or "").split()))
    for index in range(0, len(parts), 2):
        parts[index] = OPTION.sub(r"`\g<0>`", parts[index]).replace("<", "&lt;")
    return "".join(parts)


def code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(one_line(cell).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def with_choices(description: str, annotation: Any) -> str:
    """Add the values that a `Literal` allows, unless the description names them already."""
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    if all(choice in description for choice in choices):
        return description
    return f"{description} One of {code_list(choices)}."


def default_cell(value: object) -> str:
    """A default as TOML spells it. The cell stays blank if the default is to have nothing."""
    if value in (None, [], (), {}):
        return ""
    if isinstance(value, dict):
        pairs = (f"{key} = {json.dumps(item)}" for key, item in value.items())
        return f"`{{ {', '.join(pairs)} }}`"
    return f"`{json.dumps(value)}`"


# Commands. Their types are private to typer, and so appear as Any.


def commands() -> dict[str, Any]:
    """Each command by its full name, such as `lm train`."""
    app: Any = typer.main.get_command(build_app())
    found: dict[str, Any] = {}
    for name, command in sorted(app.commands.items()):
        if hasattr(command, "commands"):
            found |= {f"{name} {word}": below for word, below in command.commands.items()}
        else:
            found[name] = command
    return found


def is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def spelling(parameter: Any) -> str:
    """The parameter as a usage line shows it, such as `--seed N` or `FILE...`."""
    if is_argument(parameter):
        return f"{parameter.metavar}..." if parameter.nargs == -1 else str(parameter.metavar)
    flag: str = min(parameter.opts, key=len)
    return flag if parameter.is_flag else f"{flag} {parameter.metavar or 'NAME'}"


def parameter_row(command: Any, parameter: Any) -> tuple[str, str, str]:
    annotation = inspect.signature(command.callback).parameters[parameter.name].annotation
    has_default = parameter.default is not None and parameter.default is not False
    return (
        f"`{spelling(parameter)}`",
        f"`{parameter.default}`" if has_default and not parameter.required else "",
        with_choices(parameter.help, annotation),
    )


def usage(name: str, command: Any) -> str:
    arguments = [
        spelling(parameter) if parameter.required else f"[{spelling(parameter)}]"
        for parameter in command.params
        if is_argument(parameter)
    ]
    required = [spelling(one) for one in command.params if one.required and not is_argument(one)]
    return " ".join(["segkit", name, *arguments, *required])


def commands_part() -> Iterator[str]:
    counts = Counter(
        parameter_row(command, parameter)
        for command in commands().values()
        for parameter in command.params
        if not (parameter.required or is_argument(parameter))
    )
    shared = sorted(row for row, count in counts.items() if count >= LEAST_SHARING_COMMANDS)
    headings = ("Argument or option", "Default", "Meaning")
    yield "## Commands"
    yield COMMANDS_INTRODUCTION
    yield "### Shared options"
    yield table(("Option", "Default", "Meaning"), shared)
    for name, command in commands().items():
        rows = [parameter_row(command, parameter) for parameter in command.params]
        yield f"### `segkit {name}`"
        yield f"`{usage(name, command)}`"
        yield f"{one_line(command.help)} See the [guide]({GUIDES[name.split()[0]]})."
        if own := [row for row in rows if row not in shared]:
            yield table(headings, own)
        if others := [row[0] for row in rows if row in shared]:
            yield f"[Shared options](#shared-options): {', '.join(others)}."


# The experiment file


def key_row(name: str, field: FieldInfo, docstring: str) -> tuple[str, str, str]:
    if field.is_required():
        default = "required"
    elif isinstance(field.default, Settings):
        default = ""
    else:
        written = pydantic.TypeAdapter(Any).dump_python(field.default, mode="json")
        default = default_cell(written)
    description = field.description or docstring
    if not description and isinstance(field.default, Settings):
        description = f"A table with the keys {code_list(type(field.default).model_fields)}."
    return f"`{name}`", default, with_choices(description, field.annotation)


def experiment_part() -> Iterator[str]:
    yield "## Experiment keys"
    yield "[The experiment file](experiments.md) explains these keys with examples."
    for heading, settings in TABLES.items():
        owners = [base for base in settings.__mro__ if issubclass(base, Settings)]
        docstrings = ChainMap(*map(attribute_docstrings, owners))
        described_above = config.Defaults.model_fields if settings is config.System else {}
        rows = [
            key_row(name, field, docstrings.get(name, ""))
            for name, field in settings.model_fields.items()
            if name not in described_above
        ]
        yield f"### {heading}"
        yield table(("Key", "Default", "Meaning"), rows)


# Segmenters


def segmenters_part() -> Iterator[str]:
    owners: dict[Option, list[str]] = defaultdict(list)
    for listing in segkit.plugins_list():
        if listing.origin == "segkit-mt":
            for option in listing.options:
                owners[option].append(listing.name)
    rows = [
        (
            code_list(names),
            f"`{option.name}`",
            "required" if option.required else default_cell(option.default),
            option.description,
        )
        for option, names in owners.items()
    ]
    yield "## Segmenter options"
    yield (
        "Set an option of a [segmenter](segmenters.md) with `--set KEY=VALUE`, or under `options`\n"
        "in an experiment file. Every segmenter also takes "
        "[`letters`](text.md#signs-that-are-letters)."
    )
    yield table(("Segmenters", "Option", "Default", "Meaning"), rows)


# Python


def signature(name: str, function: Any) -> str:
    """The name and the parameters with their defaults, but without types and without `self`."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return f"{name}{inspect.Signature(parameters)}"


def result_fields(function: Any) -> str:
    """A sentence that names the fields of the function's result, if that is a record."""
    result = inspect.signature(function).return_annotation
    subject = "The result"
    if get_origin(result) is list:
        subject, result = "Each item of the result", get_args(result)[0]
    if not inspect.isclass(result) or result in OPAQUE_RESULTS:
        return ""
    fields = inspect.get_annotations(result)
    return f"{subject} has the fields {code_list(fields)}." if fields else ""


def function_names() -> list[str]:
    return sorted([*(name.replace(" ", "_") for name in commands()), *FUNCTIONS_WITHOUT_COMMAND])


def functions_part() -> Iterator[str]:
    yield "## Python functions"
    yield "[Using segkit from Python](python.md) says what all these functions have in common."
    for name in function_names():
        function = getattr(segkit, name)
        paragraphs = (inspect.getdoc(function) or "").split("\n\n")
        # A last paragraph of `keyword: meaning` lines repeats the command's options.
        kept = [text for text in paragraphs if not re.match(r"\w+: ", text)]
        yield f"### `segkit.{name}`"
        yield f"`{signature(name, function)}`"
        yield one_line(" ".join([*kept, result_fields(function)]))


def member_rows(owner: type) -> Iterator[tuple[str, str]]:
    """The attributes, properties and methods that the class itself documents."""
    for name, docstring in attribute_docstrings(owner).items():
        default = getattr(owner, name, None)
        yield (f"`{name} = {default!r}`" if default is not None else f"`{name}`"), docstring
    for name, member in vars(owner).items():
        if name.startswith(("_", "model_")) or not member.__doc__:
            continue
        if isinstance(member, property):
            yield f"`{name}`, a property", member.__doc__
        elif inspect.isfunction(member):
            yield f"`{signature(name, member)}`", member.__doc__


def classes_part() -> Iterator[str]:
    yield "## Plugin classes"
    yield "[Writing a plugin](plugins.md) shows how to extend these classes."
    for owner in BASE_CLASSES:
        yield f"### `segkit.{owner.__name__}`"
        yield one_line(owner.__doc__)
        yield table(("Member", "Meaning"), member_rows(owner))


def hooks_part() -> Iterator[str]:
    rows = [
        (f"`{signature(name, hook)}`", hook.__doc__)
        for name, hook in vars(hooks).items()
        if name.startswith("segkit_")
    ]
    yield "## Hooks"
    yield "To implement a hook, mark a function of its name with `@segkit.hookimpl`."
    yield table(("Hook", "Returns"), rows)


def helper_rows(module: Any) -> Iterator[tuple[str, str]]:
    """A row for each function and class. Constants and type aliases have no docstring to show."""
    names = set(module.__all__) - set(function_names())
    for name in sorted(names, key=str.casefold):
        helper = getattr(module, name)
        helper = getattr(helper, "py_func", helper)  # The Python function behind a numba kernel.
        if inspect.isfunction(helper):
            yield f"`{signature(name, helper)}`", helper.__doc__ or ""
        elif inspect.isclass(helper) and not issubclass(helper, (Exception, *BASE_CLASSES)):
            methods = [
                signature(method, getattr(helper, method))
                for method in vars(helper)
                if not method.startswith("_") and inspect.isroutine(getattr(helper, method))
            ]
            listed = f"Methods: {code_list(methods)}." if methods else ""
            yield f"`{signature(name, helper)}`", f"{helper.__doc__} {listed}"


def helpers_part() -> Iterator[str]:
    yield "## Helpers for plugins"
    yield table(("In `segkit`", "Meaning"), helper_rows(segkit))
    yield "[`segkit.toolkit`](plugins.md#speed) is for plugins that need speed."
    yield table(("In `toolkit`", "Meaning"), helper_rows(segkit.toolkit))


def reference() -> str:
    blocks = [
        INTRODUCTION,
        *commands_part(),
        *experiment_part(),
        *segmenters_part(),
        *functions_part(),
        *classes_part(),
        *hooks_part(),
        *helpers_part(),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
