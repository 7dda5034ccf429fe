"""The kinds of evidence that two words translate each other, one to a file."""
