"""The pipeline's third stage: candidate generators, one to a file, and their shortlist."""
