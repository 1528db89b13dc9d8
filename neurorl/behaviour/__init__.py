"""Reading people's choices, and fitting models to them."""
