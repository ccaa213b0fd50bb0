"""Files to lines, sentences and tokens, and tokens back to text."""
