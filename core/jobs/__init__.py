"""The queue, the worker, and what a job does."""
