"""Counts, and the probabilities that are made from them. Everything here works on token ids."""
