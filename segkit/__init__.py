"""Compare word segmenters by the translations they lead to, and combine their systems.

The public names are listed in `__init__.pyi`, and each is imported when it is first used.
"""

import sys

import lazy_loader

from segkit.messages import show_messages

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if hasattr(sys, "ps1"):  # A notebook or a prompt.
    show_messages(unless_configured=True)
