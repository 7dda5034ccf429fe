"""The ways of scoring words, one a file."""
