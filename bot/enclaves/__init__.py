"""Enclaves: runs, caps and schedules."""
