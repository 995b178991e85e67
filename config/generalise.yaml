# Do the claims made on satimage hold on other tables of several classes? Merged into config.yaml.

suites:
  generalise: [kernels, kernels-large, letter]

experiments:
  kernels: &kernels
    title: Learned kernels on small tables
    datasets: [balance-3, ecoli-8, iris-3, newthyroid-3, seeds-3, segment-7, tae-3, wine-3]
    methods: [mc-sep-any, 1rest-any, mc-tied-any, svm]
    first_seed: 100
    repeats: 10
    notes:
      - These are the panel's tables of more than two classes, with their own labels. The number in
        a name counts the classes. Features are standardised on the training rows.
  kernels-large:
    <<: *kernels
    title: Learned kernels on larger tables, from 1000 training rows
    datasets: [annthyroid-3, car-4, nursery-5, optdigits-10, yeast-10, letter-26]
    repeats: 1
  letter:
    title: Letter recognition
    datasets: [letter]
    methods: [kernel-logistic-letter, svm-letter]
    folds: 3

methods:
  # The paper's models, from the default width: its own start suits satimage's units alone.
  mc-tied-any:
    role: mc-tied
    make: coverleaf.KernelLogisticCV
    params: &rbf {kernel: rbf, variance: 10, intercept_variance: 16}
  mc-sep-any:
    role: mc-sep
    make: coverleaf.KernelLogisticCV
    params: {<<: *rbf, variances: class, widths: class}
  1rest-any:
    role: 1rest
    make: coverleaf.bench.one_against_rest.OneAgainstRest
    params: {settings: *rbf}
  kernel-logistic-letter:
    role: kernel-logistic
    title: Kernel logistic
    make: coverleaf.KernelLogisticCV
    params: {max_cv_rows: 8000, tol: 0.001}
    notes: [The kernel is learned on 8000 of the training rows. The last fit uses them all.]
  svm-letter:
    role: svm
    title: SVM
    make: coverleaf.bench.peers.TunedSVM
    params: {costs: [3, 30], widths: [2, 6, 18]}

datasets:
  balance-3: &panel
    reader: coverleaf.datasets.uci.read_panel
    scale: standard
    files: [panel/balance.data]
    options: {target: 1, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Balance+Scale
  ecoli-8:
    <<: *panel
    files: [panel/ecoli.data]
    options: {target: 9, separator: space, drop: [1], classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Ecoli
  iris-3:
    <<: *panel
    files: [panel/iris.data]
    options: {target: 5, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Iris
  newthyroid-3:
    <<: *panel
    files: [panel/newthyroid.data]
    options: {target: 1, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thyroid+Disease
  seeds-3:
    <<: *panel
    files: [panel/seeds.data]
    options: {target: 8, separator: space, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/seeds
  segment-7:
    <<: *panel
    files: [panel/segment.data]
    options: {target: 1, skip_lines: 5, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Image+Segmentation
  tae-3:
    <<: *panel
    files: [panel/tae.data]
    options: {target: 6, categorical: [1, 2, 3, 4], classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Teaching+Assistant+Evaluation
  wine-3:
    <<: *panel
    files: [panel/wine.data]
    options: {target: 1, classes: own}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Wine
  annthyroid-3:
    <<: *panel
    files: [panel/annthyroid.data]
    options: {target: 22, separator: space, classes: own}
    split: {train: 1000}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thyroid+Disease
  car-4:
    <<: *panel
    files: [panel/car.data]
    options: {target: 7, categorical: [1, 2, 3, 4, 5, 6], classes: own}
    split: {train: 1000}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Car+Evaluation
  nursery-5:
    <<: *panel
    files: [panel/nursery.data]
    options: {target: 9, categorical: [1, 2, 3, 4, 5, 6, 7, 8], classes: own}
    split: {train: 1000}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Nursery
  optdigits-10:
    <<: *panel
    files: [panel/optdigits.data]
    options: {target: 65, classes: own}
    split: {train: 1000}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Optical+Recognition+of+Handwritten+Digits
  yeast-10:
    <<: *panel
    files: [panel/yeast.data]
    options: {target: 10, separator: space, drop: [1], classes: own}
    split: {train: 1000}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Yeast
  letter-26:
    reader: coverleaf.datasets.uci.read_uci
    scale: standard
    files: [uci/letter-recognition.data]
    options: {name: letter}
    split: {keep: 1000}
    credit: D. Slate (UCI, CC BY 4.0)
