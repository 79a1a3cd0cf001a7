"""The things that can be stood in a world. `catalogue` lists them."""
