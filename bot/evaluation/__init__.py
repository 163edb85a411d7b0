"""`soiree eval`: what the safeguards do for the operator's own model."""
