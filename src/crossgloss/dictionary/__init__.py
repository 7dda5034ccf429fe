"""Bilingual dictionaries: seed pairs, the mapping between two spaces, and what it finds."""
