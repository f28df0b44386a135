"""Real usage: its bill, where it leaks, what it would cost on another TTL, and the scenario that fits it."""
