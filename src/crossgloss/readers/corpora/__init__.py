"""Readers of corpora and of parallel text, which give the words and none of the markup."""
