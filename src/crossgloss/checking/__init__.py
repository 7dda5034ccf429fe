"""Check a text's claims against documents: find the passages, then ask an NLI model."""
