"""Each module is a suite of that name: its docstring says what it measures, and `run(context)` gives its tables.

A suite with options of its own has `add_options(parser)` too.
"""
