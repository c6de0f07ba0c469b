"""The user's way to overrule the check that files belong together."""

import os

_VARIABLE = "SEGKIT_TRUST_FILES"
OVERRULE = f"If the files are right, set {_VARIABLE}=1."


def files_are_trusted() -> bool:
    return os.environ.get(_VARIABLE, "0") not in ("", "0")
