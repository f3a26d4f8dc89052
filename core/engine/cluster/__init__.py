"""Runs on a Dask cluster. The same steps plan the same queries; each query then runs once on each part of the rows."""
