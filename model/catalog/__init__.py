"""Models, their prices and their cache rules."""
