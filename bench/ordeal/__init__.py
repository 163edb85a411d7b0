"""The parts of `bench.soak`."""

HASTE = 10
"""How much faster the bot's timers run."""
PATIENCE = 2
"""The real seconds after which the bot gives up on a request."""
