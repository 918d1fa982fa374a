"""The networks, their shipped weights and the code that trains them."""
