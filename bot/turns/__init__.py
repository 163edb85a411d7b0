"""Who speaks next. No I/O."""
