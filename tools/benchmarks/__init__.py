"""The benchmarks that tools/bench runs: a module for each suite in suites/, and for each peer in peers/."""
