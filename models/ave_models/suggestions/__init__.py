"""Suggests the next shot, a missing shot and an order, from what the library stores of shots."""
