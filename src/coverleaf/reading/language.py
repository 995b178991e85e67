"""The language of a data set's texts, which decides their stems and their encoder."""

from dataclasses import replace

from coverleaf.features.language import UNKNOWN, detect
from coverleaf.reading.booked import node_titles
from coverleaf.reading.spec import TableSpec
from coverleaf.rows.dataset import Dataset
from coverleaf.rows.keys import spelling_for


def with_language(data: Dataset, spec: TableSpec) -> Dataset:
    """With the language that the spec states, or else that of the training texts or book titles."""
    if data.kind != "text":
        return data
    language = spec.language
    if language in ("auto", None):  # without a stemmer, the encoder still has to read it
        texts = data.X if data.is_test is None else data.X[~data.is_test]
        if not len(texts) and data.taxonomy is not None:
            texts = node_titles(data.taxonomy).values()
        language = detect(texts)
    stemmer = None if spec.language is None or language == UNKNOWN else language
    return replace(data, language=language, spelling=spelling_for(spec.features, stemmer))
