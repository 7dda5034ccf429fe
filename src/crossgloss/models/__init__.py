"""Fetch models from the hub, and run them fast."""
