"""Run `python -m benchmarks --help`. docs/figures.md has the results."""
