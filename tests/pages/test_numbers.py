import pytest

from coverleaf.pages.numbers import code_and_name, listed, rounded_up, written


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [(0.012345, None, "0.0123"), (1234.5678, None, "1235"), (-1.5, 2, "−1.50"), (-1e-9, 1, "0.0")],
)
def test_a_number_is_written_plainly(value, places, text):
    assert written(value, places) == text


def test_a_bound_is_rounded_up_but_not_for_the_noise_of_floats():
    assert [rounded_up(bound, 1) for bound in (20.01, 0.1 + 0.2)] == [20.1, 0.3]


def test_names_are_joined_as_in_a_sentence():
    assert [listed(names) for names in ("a", "ab", "abc")] == ["a", "a and b", "a, b and c"]
    assert [code_and_name("01", name) for name in ("", "01", "Cook")] == ["01", "01", "01 Cook"]
