"""Pascal: dice, state and custom tools. The house draws every result, and the Host reports it."""
