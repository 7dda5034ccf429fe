"""Our own networks over word vectors."""
