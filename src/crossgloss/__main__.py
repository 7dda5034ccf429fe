"""`python -m crossgloss` is the `crossgloss` command."""

from crossgloss.cli.app import main

main()
