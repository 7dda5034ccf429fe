"""Check texts against their sources, and draft bilingual dictionaries.

Names are imported on first use, so `import crossgloss` loads neither torch nor Numba.
"""

import lazy_loader

__version__ = "0.4.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
