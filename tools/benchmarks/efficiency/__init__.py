"""The parts of the efficiency suite. score.py and plot.py run in the environment that packages.py installs."""
