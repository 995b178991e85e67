"""From labelled rows to a fitted estimator and its scores, for the commands and the workflow."""

# Imported by name, so that an edit to the kernel learner prepares no table of numbers anew.
PILOT = "coverleaf.pipeline.pilot"
