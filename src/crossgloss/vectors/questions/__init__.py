"""Analogy questions: their files, and building them for a language."""
