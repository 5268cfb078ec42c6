"""Each module is a suite of that name: its docstring says what it measures, and `run(context)` gives its tables."""
