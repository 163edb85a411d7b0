"""Prospero: what a game master does with tools and documents."""
