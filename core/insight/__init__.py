"""What the data looks like: views for the grid, and profiles."""
