"""Lemmas, parts of speech, homographs and expressions of several words."""
