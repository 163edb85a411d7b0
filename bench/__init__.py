"""Benchmarks. Run one from the checkout, as in `uv run python -m bench.delay`."""

from platformdirs import user_cache_path

CACHE = user_cache_path("soiree-bench", appauthor=False)
"""What is kept between runs: the embedding model, and bytecode."""
