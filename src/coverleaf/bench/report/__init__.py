"""From gathered result files to a report. Nothing here fits a model."""

# The shipped references that a suite's report sets beside its own verdicts. It reads no other run
# of the user's, so it does not depend on which suites were run before.
REFERENCES_READ = {"quick": ["paper", "generalise"], "paper": ["generalise"]}
