"""Products with the kernel K: each base kernel over the rows, and the tree over the classes."""
