"""Readers and writers. Nothing here ever writes to a source."""
