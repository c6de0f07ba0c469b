"""For plugins that need speed: kernels, ragged arrays, a hash table and the n-gram model.

The names are listed in `__init__.pyi`, and each is imported when it is first used. So a plugin
that needs only arrays does not wait for numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
