"""Tests that need the extra `encoders`. Without it, none of them is collected."""

from coverleaf.features.encoders import extras

collect_ignore_glob = [] if extras.has("encoders") else ["test_*.py"]
