"""From config to estimator, one job, its record and its scores."""
