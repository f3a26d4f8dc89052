"""Tables and queries in PostgreSQL, MySQL and SQLite."""
