"""Vaults, cards and a server's cast."""
