import numpy as np
import pandas as pd
import pytest

from coverleaf.features.language import UNKNOWN, detect
from coverleaf.files import SHIPPED


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ("a casa pegou fogo;o cão mordeu o carteiro;o rio inundou a cozinha", "portuguese"),
        ("boulanger à son compte;infirmière de nuit;conducteur de travaux", "french"),
        ("Krankenpfleger;Kraftfahrzeugmechaniker;Verkäuferin im Einzelhandel", "german"),
        ("водитель грузовика;медицинская сестра;учитель начальных классов", "russian"),
        ("看護師;トラック運転手;会社員です;料理人", UNKNOWN),
        ("hepatitis b;diabetes mellitus;otitis media;angina pectoris;psoriasis", "english"),
        ("w1 w22;w3 w17;x-409;12 13", "english"),
        ("", "english"),
    ],
)
def test_the_language_in_any_case_and_order(texts, language):
    texts = texts.split(";")
    assert detect(texts) == detect(text.upper() for text in texts[::-1]) == language


def test_small_samples_of_english_titles_are_english():
    titles = pd.read_csv(SHIPPED / "data/examples/soc.csv").title.to_numpy()
    rng = np.random.default_rng(0)
    assert {detect(rng.choice(titles, 10)) for _ in range(100)} == {"english"}
