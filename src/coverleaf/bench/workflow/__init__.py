"""From a config to jobs, and from a job to its record and scores."""
