"""From the story to Discord: webhooks, pictures and private posts."""
