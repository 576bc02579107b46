"""Designs, verdicts, failures and progress, as pages show them."""
