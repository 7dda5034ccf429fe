"""Methods that find the words behind a verdict, and the scoring of those methods."""
