"""SQL queries, grouped by database table."""
