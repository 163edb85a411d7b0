"""The Commonplace Book, the Librarian, scene state and recall."""
