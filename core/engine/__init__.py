"""Runs recipes, on a sample or on all of the data. It never sees the catalog: it is handed a lineage."""
