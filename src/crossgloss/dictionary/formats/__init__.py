"""The files that word pairs and dictionaries are kept in."""
