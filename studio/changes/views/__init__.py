"""The pages and requests that change a game."""
