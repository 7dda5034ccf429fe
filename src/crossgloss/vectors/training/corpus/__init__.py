"""Turn text into the word numbers that every epoch reads."""
