"""Lists without JSON: which are tables and which are grids, and reading a paste into a table."""
