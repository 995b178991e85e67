"""Kernel logistic regression, flat or over a taxonomy (Seeger, NIPS 2006 and JMLR 2008).

Arrays over rows and classes have the shape (rows, folds, classes), so that the folds of a
cross-validation go through one product with the kernel. A single fit has one fold.
"""

from coverleaf.kernel.logistic import KernelLogistic
from coverleaf.kernel.logistic_cv import KernelLogisticCV

__all__ = ["KernelLogistic", "KernelLogisticCV"]
