"""Backups of the whole house, and restoring one."""
