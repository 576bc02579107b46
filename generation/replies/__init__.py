"""Shows files to a model, and reads files from its reply."""
