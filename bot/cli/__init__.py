"""The soiree command, which wires everything together."""
