"""The parts of the suites that measure error. score.py and plot.py run in the environment of packages.py."""
