"""Measurements that are not one fit on one split. Each yields rows of results.csv."""

ResultRow = tuple[str, str, int, str, float]  # data set, method, repeat, metric and value
