"""Who runs jobs: threads, processes or a dask cluster."""
