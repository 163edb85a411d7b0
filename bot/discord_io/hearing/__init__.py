"""From Discord to the story: messages, DMs, reactions, and what was missed."""
