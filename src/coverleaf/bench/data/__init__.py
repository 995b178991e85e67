"""The downloads, and the readers of the public data sets that are no plain tables."""
