"""The report's figures, in one style."""
