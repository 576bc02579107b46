"""What SQLite and PostgreSQL must do alike: searching text, and storing any text."""
