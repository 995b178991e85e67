"""Documents and figures, for the reports and for `evaluate` alike."""
