"""Benchmarks. Run one from the checkout, as in `uv run python -m bench.delay`."""
