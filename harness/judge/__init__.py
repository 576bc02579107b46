"""Turns what happened into a verdict."""
