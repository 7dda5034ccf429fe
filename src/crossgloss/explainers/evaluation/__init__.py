"""Score a model and its explainers against people's labels."""
