"""The parts of the `release` suite, which holds this program to an earlier one."""
