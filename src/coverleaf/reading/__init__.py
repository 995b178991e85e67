"""From the description of a table to its data set: the labels, their tree and the columns."""
