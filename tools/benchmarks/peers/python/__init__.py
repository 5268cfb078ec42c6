"""Scripts that drive a renderer through its Python package, in the environment that packages.py installs."""
