"""Translation metrics. Each is imported when it is first used, so naming one loads no numba."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
