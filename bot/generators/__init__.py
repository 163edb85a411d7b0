"""The AI Wizard, Summon From Lore, the Character Optimizer and External Prompt."""
