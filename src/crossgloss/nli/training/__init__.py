"""Train a model over word vectors, or a tagger on a frozen hub model."""
