"""Plain values: time, clips, shots, vocabulary, queries and errors."""
