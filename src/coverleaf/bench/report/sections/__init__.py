"""The body of a report: one function for each kind of experiment."""
