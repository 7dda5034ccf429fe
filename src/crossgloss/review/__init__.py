"""From texts to a stored draft of a dictionary, and its review."""
