"""Spelling, stems and lemmas."""
