"""What can be learned of the training rows from a model's file, as `fit` and `show` say it."""

from coverleaf.model.fitted import FittedPipeline
from coverleaf.model.rare import LEAST_ROWS
from coverleaf.pipeline.families.covering import BallFamily, RuleFamily


def disclosure(model: FittedPipeline) -> str:
    if not model.record.hides_rows:
        return (
            "training rows, or parts of them, so keep the file as you keep those. A new "
            "`coverleaf fit` without --keep-examples leaves them out."
        )
    if not model.record.rows:
        return "the code book's titles and words, and no row."
    return f"{_contents(model)} Whoever has a row can test whether it was in training."


def _contents(model: FittedPipeline) -> str:
    if isinstance(model.family, BallFamily):
        count = len({ball.row for ball in model.estimator.balls_})
        return (
            f"{count} of the training rows, whole, as the centres of its balls. `coverleaf show` "
            "prints them."
        )
    if isinstance(model.family, RuleFamily):
        return "the rule, whose numbers and levels come from training rows, and no whole row."
    if model.estimator.width_ is not None:
        return (
            f"means of {LEAST_ROWS} or more similar rows, and no row. Each column's most extreme "
            "numbers and rare levels are left out."
        )
    weights = "weights, and no row. They show which {} go with a class, however few rows it has."
    if not model.is_text:
        return weights.format("columns")
    sentences = [weights.format("words" if model.encoder is None else "words and meanings")]
    if model.record.compact:
        sentences.append(f"Words of fewer than {LEAST_ROWS} rows are left out.")
    else:
        sentences.append(
            f"A word of fewer than {LEAST_ROWS} rows, such as a name, is hashed: a guess of it can "
            "be checked, and gives its class."
        )
    if model.is_tuned:
        sentences.append("The tuned encoder is in the file too, and may remember phrases.")
    return " ".join(sentences)
