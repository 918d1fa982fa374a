"""What the menus and keys do."""
