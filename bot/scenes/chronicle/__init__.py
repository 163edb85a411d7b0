"""Memory in play: the staff's work, a GM's hand on it, and the recap."""
