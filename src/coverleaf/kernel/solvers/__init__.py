"""The two ways to minimise the objective, each with its criterion, and the choice between them.

Every node below the root has an independent function with the kernel v·M, where v is its variance.
A class's logit is the sum of the functions on its path, plus an intercept, and K is the resulting
covariance. A product with K applies M to the classes' columns, sums them up the tree, scales each
node by its variance and sums down again, so a tree costs little more than a flat model.

Every fit, a fold's too, ends on a measured bound on Φ − min Φ.

The row solver keeps α_i = ω_i(y_i − π_i) for a distribution π_i, and moves each π_i towards its
best value with the others held still, on the few classes that matter to the row. No step lowers
the dual, so it cannot diverge. It stops on the duality gap, Σ ω_i KL(π_i ‖ softmax(u_i)). Rows that
are alike and have different labels would take many sweeps, so equal rows are solved as one, rows
with more than their share of the gap are visited again, and the worst take joint steps.

Newton's method solves (I + WK)s = r, with r = ω(y − π) − α, by conjugate gradients. It stops on
Φ − min Φ ≤ ½ r·Kr.
"""
