"""The benchmark: its workflow, data, peers, studies and report."""
