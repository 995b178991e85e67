"""What the jobs do: embed, prepare, fit, measure and gather."""
