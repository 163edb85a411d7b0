"""What reaches past a Salon's own lines: the scenes that it continues, the story clock and the narrator."""
