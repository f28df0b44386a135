"""The same workload on other models."""
