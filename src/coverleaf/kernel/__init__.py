"""Kernel logistic regression, flat or over a taxonomy (Seeger, NIPS 2006 and JMLR 2008).

In Newton's method, arrays have the shape (rows, folds, classes), so that the folds of a
cross-validation go through one product with the kernel. A single fit has one fold.
"""

from coverleaf.kernel.estimators import KernelLogistic, KernelLogisticCV
from coverleaf.kernel.kernels import LinearKernel, RBFKernel

__all__ = ["KernelLogistic", "KernelLogisticCV", "LinearKernel", "RBFKernel"]
