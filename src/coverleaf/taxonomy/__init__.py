"""The tree of classes, its sweeps, decisions under a loss, and hierarchical scores."""

from coverleaf.taxonomy.tree import Taxonomy

__all__ = ["Taxonomy"]
