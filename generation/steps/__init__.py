"""The steps of the graphs that create and change a game."""
