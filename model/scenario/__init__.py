"""What a user says about a workload: inputs, their units, and the prompt as blocks."""
