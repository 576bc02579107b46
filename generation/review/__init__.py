"""Judges a design or a game without playing it, and decides what becomes of it."""
