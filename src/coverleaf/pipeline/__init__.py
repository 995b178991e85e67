"""From labelled rows to a fitted model and its answers, for the commands and the workflow alike."""
