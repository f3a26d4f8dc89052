"""The one door: what pages, the command and Python users call."""
