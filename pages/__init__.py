"""The user interface. Pages draw and call the workspace; they hold no logic."""
