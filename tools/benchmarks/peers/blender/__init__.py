"""Scripts that run inside Blender, where they rebuild one of our scenes for Cycles."""
