"""Comparing models with each other and with exact answers."""
