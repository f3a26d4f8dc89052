"""What a workspace knows of its datasets, flows, recipes and jobs, in SQLModel tables."""
