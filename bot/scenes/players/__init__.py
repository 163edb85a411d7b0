"""What is a player's own: personas, characters, chats, reminders and privacy."""
