"""Outside programs as segmenters and as translators."""

import segkit
from segkit_command.segmenter import Command
from segkit_command.translator import Commands


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Command]


@segkit.hookimpl
def segkit_translators() -> list[type[segkit.Translator]]:
    return [Commands]
