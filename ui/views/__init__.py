"""Results in, one document out. No arithmetic."""
