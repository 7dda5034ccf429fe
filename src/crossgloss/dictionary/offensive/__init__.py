"""Know the words that no dictionary should print unreviewed."""
