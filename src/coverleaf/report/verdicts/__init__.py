"""What the results say: the papers' claims, the project's targets, and rankings."""
