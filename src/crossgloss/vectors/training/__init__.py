"""From raw text to word vectors."""
