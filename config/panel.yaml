# Thirty UCI tables, and readable models compared on them. Merged into config.yaml.

suites:
  panel: [panel, panel-further]

experiments:
  panel: &readable
    title: Readable models on thirty tables
    section: panel
    datasets:
      [annthyroid, balance, blood, car, colic, ecoli, euthyroid, german, hepatitis,
       hillvalley, ilpd, iris, krkp, monks2, mushroom, newthyroid, nursery, optdigits,
       ozone, parkinsons, relax, seeds, segment, seismic, tae, thoracic, wdbc, wine, wpbc,
       yeast]
    methods:
      [rules, rules-bound, rules-holdout, cart, optimal-tree, figs, ripper, fasterrisk, lasso,
       boosting-tuned, svm]
    # Seeds under 200 served to build the methods and the tests.
    first_seed: 200
    repeats: 2
    grid_repeats: 1  # the figures pool the tables
    notes:
      - The two classes of a panel table are its commonest class and the rest. The longer tables
        train on 700 rows, and test on all the others.
      - Rules get the raw table. The other methods get it standardised on the training rows, with
        categories coded one-hot and gaps filled.
      - The rule learner was developed with the thirty tables at hand, so a lead on them may
        not carry over. The further tables are reported apart.
      - The bounds assume independently drawn rows, which stratified splits only approximate.
  panel-further:
    <<: *readable
    title: Readable models on the paper's seven tables
    datasets: [breastw, bupa, credit, glass, heart, haberman, usvotes]
    methods: [rules, rules-bound, rules-holdout, cart, optimal-tree, figs, ripper, fasterrisk, lasso]
    notes: []

methods:
  cart: {title: CART, peer: true, make: coverleaf.bench.peers.rules.SmallTree}
  optimal-tree:
    title: Optimal tree (STreeD)
    peer: true
    make: coverleaf.bench.peers.rules.OptimalTree
    needs: pystreed
    absent: pystreed is not installed. Install Coverleaf with its optimal-trees extra to add optimal trees.
    notes:
      - &thresholds Optimal trees, RIPPER and FasterRisk read up to 64 tests of a column against a
        threshold. Boosted trees choose these from the training rows, anew in each fold.
      - An optimal tree has depth three over all the tests, or depth four over the best 24.
  figs:
    title: FIGS
    peer: true
    make: coverleaf.bench.peers.rules.Figs
    needs: imodels
    absent: imodels is not installed. Install Coverleaf with its peers extra to add FIGS.
    notes: [FIGS is a sum of small trees.]
  ripper:
    title: RIPPER
    peer: true
    make: coverleaf.bench.peers.rules.Ripper
    needs: wittgenstein
    absent: wittgenstein is not installed. Install Coverleaf with its peers extra to add RIPPER.
    notes:
      - *thresholds
      - RIPPER's set of rules is held to ten conditions by dropping its last ones. It is usually run with no limit.
  fasterrisk:
    title: FasterRisk
    peer: true
    make: coverleaf.bench.peers.rules.FasterRisk
    needs: fasterrisk
    absent: fasterrisk is not installed. It asks for older versions of libraries than it needs, so add
      it with `pip install --no-deps fasterrisk==0.1.10`.
    notes:
      - *thresholds
      - FasterRisk gives a table of points. To save time, its beam keeps 2 tables and extends each in 4 ways, where its default
        is 10 and 10. It tries 3 swaps for each condition, not 50.
  lasso: {title: Sparse logistic regression, peer: true, make: coverleaf.bench.peers.rules.SparseLogistic}
  boosting-tuned:
    role: boosting
    title: Gradient boosting
    peer: true
    make: coverleaf.bench.peers.rules.Boosting

datasets:
  annthyroid:
    <<: &panel {reader: coverleaf.bench.data.uci.read_panel, scale: standard}
    files: [panel/annthyroid.data]
    options: {target: 22, separator: space}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thyroid+Disease
  balance:
    <<: *panel
    files: [panel/balance.data]
    options: {target: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Balance+Scale
  blood:
    <<: *panel
    files: [panel/blood.data]
    options: {target: 5, skip_lines: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Blood+Transfusion+Service+Center
  car:
    <<: *panel
    files: [panel/car.data]
    options: {target: 7, categorical: [1, 2, 3, 4, 5, 6]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Car+Evaluation
  colic:
    <<: *panel
    files: [panel/colic.data]
    options: {target: 24, separator: space, drop: [3, 23, 25, 26, 27, 28], categorical: [7, 8, 9, 11, 12, 15, 17, 18, 21]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Horse+Colic
  ecoli:
    <<: *panel
    files: [panel/ecoli.data]
    options: {target: 9, separator: space, drop: [1]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Ecoli
  euthyroid:
    <<: *panel
    files: [panel/euthyroid.data]
    options: {target: 1, categorical: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 19, 21, 23, 25]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thyroid+Disease
  german:
    <<: *panel
    files: [panel/german.data]
    options: {target: 21, separator: space, categorical: [1, 3, 4, 6, 7, 9, 10, 12, 14, 15, 17, 19, 20]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Statlog+Project
  hepatitis:
    <<: *panel
    files: [panel/hepatitis.data]
    options: {target: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Hepatitis
  hillvalley:
    <<: *panel
    files: [panel/hillvalley.data]
    options: {target: 101, skip_lines: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Hill-Valley
  ilpd:
    <<: *panel
    files: [panel/ilpd.data]
    options: {target: 11, categorical: [2]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/ILPD+%28Indian+Liver+Patient+Dataset%29
  iris:
    <<: *panel
    files: [panel/iris.data]
    options: {target: 5}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Iris
  krkp:
    <<: *panel
    files: [panel/krkp.data]
    options: {target: 37, categorical: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Chess+%28King-Rook+vs.+King-Pawn%29
  monks2:
    <<: *panel
    files: [panel/monks2.data]
    options: {target: 1, separator: space, drop: [8], categorical: [2, 3, 4, 5, 6, 7]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/MONK%27s+Problems
  mushroom:
    <<: *panel
    files: [panel/mushroom.data]
    options: {target: 1, categorical: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Mushroom
  newthyroid:
    <<: *panel
    files: [panel/newthyroid.data]
    options: {target: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thyroid+Disease
  nursery:
    <<: *panel
    files: [panel/nursery.data]
    options: {target: 9, categorical: [1, 2, 3, 4, 5, 6, 7, 8]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Nursery
  optdigits:
    <<: *panel
    files: [panel/optdigits.data]
    options: {target: 65}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Optical+Recognition+of+Handwritten+Digits
  ozone:
    <<: *panel
    files: [panel/ozone.data]
    options: {target: 74, drop: [1]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Ozone+Level+Detection
  parkinsons:
    <<: *panel
    files: [panel/parkinsons.data]
    options: {target: 18, skip_lines: 1, drop: [1]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Parkinsons
  relax:
    <<: *panel
    files: [panel/relax.data]
    options: {target: 13, separator: space}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Planning+Relax
  seeds:
    <<: *panel
    files: [panel/seeds.data]
    options: {target: 8, separator: space}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/seeds
  segment:
    <<: *panel
    files: [panel/segment.data]
    options: {target: 1, skip_lines: 5}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Image+Segmentation
  seismic:
    <<: *panel
    files: [panel/seismic.data]
    options: {target: 19, skip_lines: 154, categorical: [1, 2, 3, 8]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/seismic-bumps
  tae:
    <<: *panel
    files: [panel/tae.data]
    options: {target: 6, categorical: [1, 2, 3, 4]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Teaching+Assistant+Evaluation
  thoracic:
    <<: *panel
    files: [panel/thoracic.data]
    options: {target: 17, skip_lines: 21, categorical: [1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Thoracic+Surgery+Data
  wdbc:
    <<: *panel
    files: [panel/wdbc.data]
    options: {target: 2, drop: [1]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Breast+Cancer+Wisconsin+%28Diagnostic%29
  wine:
    <<: *panel
    files: [panel/wine.data]
    options: {target: 1}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Wine
  wpbc:
    <<: *panel
    files: [panel/wpbc.data]
    options: {target: 2, drop: [1, 3]}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Breast+Cancer+Wisconsin+%28Prognostic%29
  yeast:
    <<: *panel
    files: [panel/yeast.data]
    options: {target: 10, separator: space, drop: [1]}
    split: {train: 700}
    credit: Its donors to UCI (CC BY 4.0), named at archive.ics.uci.edu/ml/datasets/Yeast
