"""Drawing results. Nothing here runs a model or touches Matplotlib's global state."""
