"""Grids of runs from one file, with every step stored under a key of its inputs."""
