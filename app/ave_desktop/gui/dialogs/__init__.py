"""Tasks that take over the keyboard for a while."""
