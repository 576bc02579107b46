"""Runs a graph of steps and stores each one as it ends."""
