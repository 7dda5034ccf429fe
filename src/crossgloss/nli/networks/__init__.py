"""The networks that crossgloss trains, as plain PyTorch modules."""
