"""Hugging Face models as classifiers."""
