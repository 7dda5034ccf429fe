# The public names: type checkers read this file, and __init__.py makes __all__ from it.
from .errors import InputError as InputError
from .progress import Step as Step
from .vectors.vectors import Vectors as Vectors
