"""Other renderers, each driven from our scene files. Every module has `version()` and `render(job, output)`."""
