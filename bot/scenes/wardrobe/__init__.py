"""What the cast wears: keeping the wardrobes, changing clothes, and the green room."""
