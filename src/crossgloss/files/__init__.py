"""The one file opener, table reader, atomic writer and way to resume."""
