"""From a brief to a reply: the model, its tools, and the guard on secrets."""
