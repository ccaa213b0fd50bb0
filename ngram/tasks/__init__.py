"""What a model is asked to do: suggest, generate, score, explain and evaluate."""
