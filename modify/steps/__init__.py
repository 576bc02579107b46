"""The steps of a change: its rules go red on the base, a model rewrites, and they go green."""
