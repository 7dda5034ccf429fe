"""The models that learn vectors."""
