"""Run work here, in other processes or on a Dask cluster."""
