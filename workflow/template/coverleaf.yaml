# Merged into Coverleaf's own config by `coverleaf run`. docs/config.md lists every key.
# As it stands, `coverleaf run mine` compares three methods on an example table.

datasets:
  my-table:
    path: examples:glass.csv      # your CSV file or workbook; or `url:` with `sha256:`
    target: type
    scale: standard
    split: {test: 0.3}
    # experiments: [uci-quick]    # also join one of the shipped experiments

methods:
  forest:
    make: sklearn.ensemble.RandomForestClassifier   # or my_model.build, from ./my_model.py
    params: {n_estimators: 50}
    grid: {max_depth: [3, 10]}

experiments:
  mine:
    datasets: [my-table]
    methods: [scm, svm, forest]
    repeats: 5

suites:
  mine: [mine]
