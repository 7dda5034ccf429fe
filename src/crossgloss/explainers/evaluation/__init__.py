"""Score a model and its explainers against people's labels."""

from crossgloss._moved import moved_names

__getattr__ = moved_names(__name__)
