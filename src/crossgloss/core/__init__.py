"""What every job is built on: errors, options, registries, results and progress."""
