"""A data set, the keys of its rows, their copies and their splits."""
