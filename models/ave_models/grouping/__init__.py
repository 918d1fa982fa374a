"""Groups shots into camera setups and scenes, from what the library stores of them."""
