"""Make seed pairs, and match them to vocabularies."""

from crossgloss._moved import moved_names

__getattr__ = moved_names(__name__)
