"""Map the vectors of two languages into one space."""
