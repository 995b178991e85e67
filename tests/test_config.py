import pytest

from coverleaf import config
from coverleaf.errors import InputError
from coverleaf.reading.spec import Names, TableSpec


def test_values_are_those_of_yaml_1_2(save):
    read = config.read(save("methods: {m: {params: {a: 1e-3, b: no, c: true, d: 010}}}", "c.yaml"))
    assert read["methods"]["m"]["params"] == {"a": 0.001, "b": "no", "c": True, "d": 10}


def test_names_of_columns_are_as_typed_wherever_they_are_merged_in_from(save):
    text = """
    datasets:
      a: &a {<<: {weight: 007}, target: 1.10, drop: [61, true, 2024-01-01], header: 2, text: null}
      b: {<<: *a, target: 1e3, taxonomy: {levels: [1, 2.0]}, ranges: {1.50: [0, 1]}}
    """
    shared = {"weight": "007", "drop": ["61", "true", "2024-01-01"], "header": 2, "text": None}
    assert config.read(save(text, "c.yaml"))["datasets"] == {
        "a": shared | {"target": "1.10"},
        "b": shared
        | {"target": "1e3", "taxonomy": {"levels": ["1", "2.0"]}, "ranges": {"1.50": [0, 1]}},
    }


def test_merging_changes_neither_side_nor_an_entry_that_shares_an_anchor():
    params = {"x": 1, "y": [1]}
    first = config.merged({}, {"a": params, "b": params})
    assert config.merged(first, {"a": {"y": [2]}}) == {"a": {"x": 1, "y": [2]}, "b": params}
    assert first["a"] == params == {"x": 1, "y": [1]}


@pytest.mark.parametrize(("text", "cause"), [("a: 1\na: 2", "duplicate key"), ("[1]", "must hold")])
def test_a_wrong_file_is_named(save, text, cause):
    with pytest.raises(InputError, match=f"c.yaml.*{cause}"):
        config.read(save(text, "c.yaml"))


@pytest.mark.parametrize(
    "key",
    [key for key, kind in TableSpec.__annotations__.items() if kind == Names and key != "path"],
)
def test_every_list_of_names_keeps_its_zeros(save, key):
    keys = config.read(save(f"datasets: {{a: {{{key}: [0110, 1.10]}}}}", "c.yaml"))["datasets"]["a"]
    assert keys[key] == ["0110", "1.10"]
