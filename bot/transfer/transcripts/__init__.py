"""One viewer's view of a Salon, written out for people to read or for SillyTavern."""
