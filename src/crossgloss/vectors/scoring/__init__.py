"""Score vectors on analogies and on people's ratings."""
