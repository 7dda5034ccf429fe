"""Read sentence pairs, their labels and people's highlights."""
