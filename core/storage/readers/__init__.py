"""Files to rows, a module for each format."""
