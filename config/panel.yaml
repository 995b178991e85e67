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
  cart: {title: "CART, a small tree", peer: true, make: coverleaf.bench.rule_peers.SmallTree}
  optimal-tree:
    title: An optimal tree, by STreeD
    peer: true
    make: coverleaf.bench.rule_peers.OptimalTree
    needs: pystreed
    absent: pystreed is not installed. Install Coverleaf with its optimal-trees extra to add optimal trees.
    notes:
      - &thresholds Optimal trees, RIPPER and FasterRisk read up to 64 tests of a column against a
        threshold. Boosted trees choose these from the training rows, anew in each fold.
      - An optimal tree has depth three over all the tests, or depth four over the best 24.
  figs:
    title: FIGS, a sum of small trees
    peer: true
    make: coverleaf.bench.rule_peers.Figs
    needs: imodels
    absent: imodels is not installed. Install Coverleaf with its peers extra to add FIGS.
  ripper:
    title: RIPPER, a set of rules
    peer: true
    make: coverleaf.bench.rule_peers.Ripper
    needs: wittgenstein
    absent: wittgenstein is not installed. Install Coverleaf with its peers extra to add RIPPER.
    notes:
      - *thresholds
      - RIPPER is held to ten conditions by dropping its last ones. It is usually run with no limit.
  fasterrisk:
    title: FasterRisk, a table of points
    peer: true
    make: coverleaf.bench.rule_peers.FasterRisk
    needs: fasterrisk
    absent: fasterrisk is not installed. It asks for older versions of libraries than it needs, so add
      it with `pip install --no-deps fasterrisk==0.1.10`.
    notes:
      - *thresholds
      - To save time, FasterRisk's beam keeps 2 tables and extends each in 4 ways, where its default
        is 10 and 10. It tries 3 swaps for each condition, not 50.
  lasso: {title: Sparse logistic regression, peer: true, make: coverleaf.bench.rule_peers.SparseLogistic}
  boosting-tuned:
    role: boosting
    title: Gradient boosting
    peer: true
    make: coverleaf.bench.rule_peers.Boosting

datasets:
  annthyroid:
    <<: &panel {reader: coverleaf.datasets.uci.read_panel, scale: standard}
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

downloads:
  panel/annthyroid.data:
    sha256: 3da53a156bda36cb0c97e9f4b6b111c9226c54c4aa00230de5604b787c47e3a6
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-ann-thyroid/thyroid-disease-ann-thyroid.data.orig
  panel/balance.data:
    sha256: 5611187ef7345d807aa8ae22615945ade52a190537c0b1434bd44c3e877c5bb4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/balance-scale/balance-scale.data.orig
  panel/blood.data:
    sha256: cc51b225953b0c4110c6193004af8ce8f5147cdb2c14e73ee726ee49b96fe08e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/blood-transfusion-service-center/blood-transfusion-service-center.data.orig
  panel/car.data:
    sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/car-evaluation/car-evaluation.data.orig
  panel/colic.data:
    sha256: 270db486c78796143ffa84b4808118b3d4b96d1bd0f70bf22b3bb0bfca21e547
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/horse-colic/horse-colic.data.orig
  panel/ecoli.data:
    sha256: 008bd8fbb1d8b34040c3c8c4e987cac2a7ebf116e008b140cc6441be5261ba1d
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/ecoli/ecoli.data.orig
  panel/euthyroid.data:
    sha256: 6b93c0a10c6a1760d47864eb9f4592750cbfac389d9a64b9feec17f2690374c4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-sick-euthyroid/thyroid-disease-sick-euthyroid.data.orig
  panel/german.data:
    sha256: b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/statlog-project-german-credit/statlog-project-german-credit.data.orig
  panel/hepatitis.data:
    sha256: 9971f9d18abb4fc9dd6749eefb0f864b36fa7bdd59f54188c0b148a5c28214bc
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/hepatitis/hepatitis.data.orig
  panel/hillvalley.data:
    sha256: 65bb49be0f8fd8219ab71830365674eb390935af77ce747dcbebfa081d162982
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/hill-valley-noise/hill-valley-noise.data.orig
  panel/ilpd.data:
    sha256: 23d74e0035f319efff79ed2d71de63d5c771ce7ad748e79b98812b0224d60901
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/indian-liver-patient/indian-liver-patient.data.orig
  panel/iris.data:
    sha256: 6f608b71a7317216319b4d27b4d9bc84e6abd734eda7872b71a458569e2656c0
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/iris/iris.data.orig
  panel/krkp.data:
    sha256: 70a5540902b4063d3977d3e820ac5b9fe5624eb5d93709eee5d50d7a94fca205
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/chess-king-rook-vs-king-pawn/chess-king-rook-vs-king-pawn.data.orig
  panel/monks2.data:
    sha256: 7ebcc278005737caad0cd52e6aa31256a2c3174da8047faf4ac3a9d35edbdaa8
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/monks-problems-2/monks-problems-2.data.orig
  panel/mushroom.data:
    sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/mushroom/mushroom.data.orig
  panel/newthyroid.data:
    sha256: 0760039b928ecba5170f377b8fd96caaf55ed26f9861511c52f81395a9d8227a
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thyroid-disease-new-thyroid/thyroid-disease-new-thyroid.data.orig
  panel/nursery.data:
    sha256: 8e0389c3dd37590248a921c2726d869ee96b817761a35eb8416afa24f31f931d
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/nursery/nursery.data.orig
  panel/optdigits.data:
    sha256: e1b683cc211604fe8fd8c4417e6a69f31380e0c61d4af22e93cc21e9257ffedd
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/optical-recognition-handwritten-digits/optical-recognition-handwritten-digits.data.orig
  panel/ozone.data:
    sha256: 9a24c3e5c43570148869fec02edcd44dd1cb06e97c2bbc0b6ab24ebdd21de37e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/ozone-level-detection-eight/ozone-level-detection-eight.data.orig
  panel/parkinsons.data:
    sha256: 455009076cd278efb0b2fb9307c0682834c477fa582ca6c10367128dd7a1c6db
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/parkinsons/parkinsons.data.orig
  panel/relax.data:
    sha256: 1ecf14f6bbb2c127d22c168a074e5d13b3010a99f51baff18245d02e301ab4b6
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/planning-relax/planning-relax.data.orig
  panel/seeds.data:
    sha256: 1f3f83c0d8485ae9148061389d19628607e3f5660e3d6f40ec9102fb398bb12f
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/seeds/seeds.data.orig
  panel/segment.data:
    sha256: ed5b5aee8081bbe875357149f73f50d7085e22cc0897f5b52eb7b52fea969a5b
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/image-segmentation/image-segmentation.data.orig
  panel/seismic.data:
    sha256: 5270a183c9cd879662b69bcfcad7d1962a7da571a1cc9e528d29c11d46c4c80c
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/seismic-bumps/seismic-bumps.data.orig
  panel/tae.data:
    sha256: e83ec0a1000f4d2a7d19de9de2fc8c381357304c5c8ff942779136a9e0eefca4
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/teaching-assistant-evaluation/teaching-assistant-evaluation.data.orig
  panel/thoracic.data:
    sha256: e928bc49e8fdd64aba37b9c65b116fb20e7f598fc8a20d2d1dac1f29e63e5663
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/thoracic-surgery/thoracic-surgery.data.orig
  panel/wdbc.data:
    sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-diagnostic/breast-cancer-wisconsin-diagnostic.data.orig
  panel/wine.data:
    sha256: 6be6b1203f3d51df0b553a70e57b8a723cd405683958204f96d23d7cd6aea659
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/wine/wine.data.orig
  panel/wpbc.data:
    sha256: f2bd5ccdb6086fa832370dc043319907430cf6bfcfd3b96a3961a357be345c8e
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-prognostic/breast-cancer-wisconsin-prognostic.data.orig
  panel/yeast.data:
    sha256: 7cf61776fc04f527f93bf57a327b863893a1225d82df02d457e8950173218258
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/yeast/yeast.data.orig
