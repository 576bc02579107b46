"""Batches of ideas: reading them, pacing and stopping a run, checking the reviewer, and adding up the results."""
