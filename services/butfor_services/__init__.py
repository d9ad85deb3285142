"""The services. Each owns its logic, and none imports another."""
