"""How to cache one workload: the options, the advice, and where it changes."""
