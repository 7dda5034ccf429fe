"""Readers of the files that people have: documents to check, and corpora to learn from."""
