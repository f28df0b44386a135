"""Request bodies: what they hold, and what the second of two can read."""
