"""Discord's side: the client, intake, delivery, buttons and errors."""
