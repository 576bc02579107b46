"""Validate, build, play and judge a game."""
