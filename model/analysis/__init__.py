"""Questions that take more than one estimate to answer."""
