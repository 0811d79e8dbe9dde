"""The benchmarks behind scripts/benchmark. catalog.py lists them."""
