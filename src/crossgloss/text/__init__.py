"""Files, tables and words: all that reads or writes text goes through here."""
