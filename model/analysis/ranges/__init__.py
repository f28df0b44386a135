"""The bill where some inputs are not known exactly."""
