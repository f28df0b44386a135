"""The order of a prompt's blocks, and where its breakpoints go."""
