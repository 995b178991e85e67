"""What the results say about the papers' claims, and about which method is best."""
