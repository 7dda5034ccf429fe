"""Word vectors: holding, storing, searching and scoring them."""
