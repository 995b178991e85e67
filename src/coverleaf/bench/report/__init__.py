"""From gathered result files to a report. Nothing here fits a model."""
