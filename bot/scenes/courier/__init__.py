"""The Courier: a turn waits while a person carries its packet to a model and brings the reply back."""
