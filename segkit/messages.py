"""Where the logger `segkit` writes, for a person who is watching."""

import logging
import sys


class StandardError(logging.Handler):
    """Looks `sys.stderr` up for each message, because a progress bar redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = "Warning: " if record.levelno >= logging.WARNING else ""
        print(label + record.getMessage(), file=sys.stderr)


def show_messages(*, unless_configured: bool = False) -> None:
    """With `unless_configured`, it gives way to a handler or level that the user sets."""
    logger, handler = logging.getLogger("segkit"), StandardError()
    if unless_configured:
        if logger.hasHandlers() or logger.level:
            return
        handler.addFilter(lambda _: len(logger.handlers) == 1 and not logging.root.handlers)
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)
