"""Documents as they are: one module for each format, and what all of them are read into."""
