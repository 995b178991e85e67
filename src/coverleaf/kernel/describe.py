"""A fitted kernel model as text."""

from typing import Any

import numpy as np

KINDS = {"rbf": "RBF", "linear": "linear", "centred": "linear"}
LISTED = 12  # values beyond which only their range is shown


def describe(model: Any) -> str:
    """The model's kind, its parameters, and how the fit ended."""
    tree = model.taxonomy_ if model.structure == "tree" else None
    shape = "flat" if tree is None else f"in a tree of {tree.n_nodes - 1} nodes"
    terms = model.kernel_.terms
    kernel = f"{KINDS[terms[0].kind]} kernel" if len(terms) == 1 else f"{len(terms)} kernels"
    lines = [
        f"Kernel logistic regression: {kernel} on {model.n_features_in_} features, "
        f"{len(model.classes_)} classes, {shape}",
        *_values("Variance", model.variance_, model.variance_names_),
    ]
    if len(terms) > 1:
        lines.append("Shares of the prior variance:")
        for term in terms:
            width = f", width {np.median(term.width):.3g}" if term.has_width else ""
            lines.append(
                f"  {term.name}: {model.term_shares_[term.name]:.0%} "
                f"({KINDS[term.kind]}, weight {term.weight:.3g}{width})"
            )
    elif model.width_ is not None:
        lines += _values("Width", model.width_, model.classes_)
    lines.append(f"Intercept variance: {model.intercept_variance:.3g}")
    if model.temperature_ != 1:
        lines.append(f"Temperature: {model.temperature_:.3g}")
    if model.rank_ is not None:
        lines.append(f"The kernel has rank {model.rank_}: the exact one exceeds memory_mb")
    ending = "converged" if model.converged_ else "did not converge"
    lines.append(f"Objective {model.objective_:.6g} after {model.n_products_} products: {ending}")
    return "\n".join([*lines, *(f"  {sentence}." for sentence in model.endings_)])


def _values(title: str, values: Any, names: Any) -> list[str]:
    if np.ndim(values) == 0:
        return [f"{title}: {values:.3g}"]
    if len(values) > LISTED:
        low, middle, high = np.quantile(values, [0, 0.5, 1])
        return [f"{title}s: {len(values)}, from {low:.3g} to {high:.3g}, median {middle:.3g}"]
    return [f"{title}s:", *(f"  {name}: {v:.3g}" for name, v in zip(names, values, strict=True))]
