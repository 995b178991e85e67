"""From a config to the jobs that it asks for, and what each needs."""
