"""SQLite: one module per noun, and the views."""
