"""Builds, caches and runs Brian2 networks in child processes. It knows no neuroscience."""
