"""A batch's ledger, and all that is worked out from it."""
