"""Kernel logistic regression, flat or over a taxonomy (Seeger, NIPS 2006 and JMLR 2008).

In Newton's method, arrays have the shape (rows, folds, classes), so that the folds of a
cross-validation go through one product with the kernel. A single fit has one fold.
"""

from coverleaf.kernel.kernels import LinearKernel, RBFKernel
from coverleaf.kernel.logistic import KernelLogistic
from coverleaf.kernel.logistic_cv import KernelLogisticCV

__all__ = ["KernelLogistic", "KernelLogisticCV", "LinearKernel", "RBFKernel"]
