"""Sentence pairs, the models that judge them, and the training of those models."""
