"""Draw docs/balls.png: python docs/balls.py"""

from pathlib import Path

from matplotlib.figure import Figure
from sklearn.datasets import make_moons

from coverleaf import PacBayesSCM


def main() -> None:
    """A machine with wide margins on two interleaved classes, and its guarantee by size."""
    X, y = make_moons(2000, noise=0.14, random_state=0)
    test = make_moons(20_000, noise=0.14, random_state=1)
    machine = PacBayesSCM("disjunction", penalty=8, max_balls=5, margin=0.06, refine=False).fit(
        X, y
    )

    figure = Figure(figsize=(10.5, 3.9), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[1.6, 1])
    machine.plot_balls(X, y, ax=left, feature_names=["x", "y"], class_names=["class 0", "class 1"])
    left.set_title("Class 1 is a few balls around training rows", loc="left")
    machine.plot_sizes(*test, ax=right)
    right.set_title("The bound needs no test rows", loc="left")
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=130)


if __name__ == "__main__":
    main()
