"""Explanations as data: from scores to selected words, and how well they match people's."""
