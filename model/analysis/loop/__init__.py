"""One long task: its calls one by one, and when to compact."""
