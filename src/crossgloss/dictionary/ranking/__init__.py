"""Order a word's candidates, and say how likely each is to be right."""
