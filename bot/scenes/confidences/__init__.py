"""The five channels: whispers, informs, announcements, letters and Carina."""
