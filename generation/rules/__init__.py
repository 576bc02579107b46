"""A game's rules as tests: their file, their author, and what a job owes them."""
