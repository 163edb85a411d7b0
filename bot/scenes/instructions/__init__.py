"""How a GM shapes what the cast is told: prompts, subprompts and templates."""
