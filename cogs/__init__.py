"""One thin file per command root."""
