"""Ideas by the batch, with no person reading anything in between."""
