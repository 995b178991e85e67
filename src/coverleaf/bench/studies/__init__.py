"""Measurements that are not one fit on one split. Each yields rows of results.csv."""
