"""The models that an analyst would use in place of our rules, each tuned and measured."""

from coverleaf.bench.peers.rules.on_thresholds import FasterRisk, OptimalTree, Ripper
from coverleaf.bench.peers.rules.tuned import Boosting, Figs, SmallTree, SparseLogistic

__all__ = ["Boosting", "FasterRisk", "Figs", "OptimalTree", "Ripper", "SmallTree", "SparseLogistic"]
