"""Make seed pairs, and match them to vocabularies."""
