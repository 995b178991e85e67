"""From labelled rows to a fitted estimator and its scores, for the commands and the workflow."""
