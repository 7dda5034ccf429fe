"""The workbench in the browser and the HTTP API: a thin layer over the public functions."""
