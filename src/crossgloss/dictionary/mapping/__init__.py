"""Map the vectors of two languages into one space."""

from crossgloss._moved import moved_names

__getattr__ = moved_names(__name__)
