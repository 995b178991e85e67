# Suites, experiments, methods, data sets and downloads. docs/config.md explains each key.
# The files in config/ are merged into this one, and then your own: `coverleaf init` writes one to start from.

suites:
  smoke: [smoke-table, smoke-text, smoke-study]
  quick: [uci-quick, satimage-quick, soc-quick]
  paper: [uci, satimage, wipo]
  extended: ["suite:panel", "suite:guarantees", "suite:text", "suite:generalise"]

experiments:
  uci: &uci
    title: Covering machines against the SVM
    section: covering
    datasets: [breastw, bupa, credit, glass, heart, haberman, usvotes]
    methods: [svm, scm, scm-pb, scm-pb-fixed, scm-pb-surface]
    # Seeds under 200 served to build the methods and the tests, and to count the repeats needed.
    first_seed: 200
    repeats: 200
    repeats_of: {svm: 40, scm-pb-fixed: 40, scm-pb-surface: 60}
    notes:
      - The paper uses one split, which it does not list. We draw seeded, stratified splits of
        its sizes, and choose every parameter by 5-fold cross-validation on the training rows.
      - The grids are ours. The SVM searches five values of C and six widths; the covering machines
        search both kinds, seven penalties, the size and, for SCM-PB, six margins.
      - The SCM's bound is a sample-compression bound with the exact binomial tail, since the one
        published in 2002 is wrong (Hussain et al., JMLR 2007). Every bound also pays for the
        choice between conjunction and disjunction, and SCM-PB's for its limit on the radii.
      - The bounds assume independently drawn rows, which stratified splits only
        approximate.
  satimage: &satimage
    title: Learned kernels on satimage
    section: satimage
    datasets: [satimage]
    methods: [mc-sep, 1rest, mc-semi, mc-tied, svm-satimage]
    first_seed: 200
    repeats: 10
    repeats_of: {mc-semi: 5, svm-satimage: 5}
    repeats_per_job: 5
    notes:
      - The SVM and mc-semi run on five of the ten partitions into folds, to save time.
      - &solver Our solvers run to a certified distance from the optimum, where the paper runs a fixed
        number of Newton steps. Learning takes quasi-Newton steps of limited length, and stops when its
        gain is small against its noise.
      - &one-thread Times are of one thread, while other jobs share the machine. The speed suite compares times.
  wipo: &wipo
    title: Flat against hierarchical models on patents
    section: hierarchy
    datasets:
      [wipo-d, wipo-alpha-A, wipo-alpha-B, wipo-alpha-C, wipo-alpha-D, wipo-alpha-E, wipo-alpha-F,
       wipo-alpha-G, wipo-alpha-H]
    methods: [F1, H1, F2, H2, H1-v1, linear-svc, logistic-wipo]
    first_seed: 200
    repeats: 80
    repeats_of: {F2: 20, H2: 40, H1-v1: 40, linear-svc: 10, logistic-wipo: 10}
    repeats_per_job: 40
    notes:
      - The paper uses three splits, which are too few to tell the methods apart. The peers, which
        take far longer, run on the first ten of ours.
      - *solver
      - *one-thread

  uci-quick:
    <<: *uci
    datasets: [breastw-example, bupa-example, glass-example, heart-example, haberman-example]
    first_seed: 0
    methods: [svm, scm, scm-pb, scm-pb-surface]
    repeats: 10
    repeats_of: {svm: 4}
  satimage-quick:
    <<: *satimage
    datasets: [satimage-example]
    first_seed: 0
    repeats: 2
    repeats_of: {}
    notes: [*solver, *one-thread]
  soc-quick:
    <<: *wipo
    title: Flat against hierarchical models on job titles
    datasets: [soc-example]
    methods: [F1, H1, F2, H2, H1-v1, linear-svc]
    first_seed: 0
    repeats: 5
    repeats_of: {linear-svc: 3}
    notes: [*solver, *one-thread]

  smoke-table: {section: covering, datasets: [glass-example], methods: [svm, scm], repeats: 2}
  smoke-text: {section: text, datasets: [soc-tiny], methods: [H1-v1, linear-svc], folds: 2, coding: true}
  smoke-study: {section: simulation, methods: [bound-simulation-tiny]}

methods:
  scm: {title: SCM, make: coverleaf.SetCoveringMachineCV}
  scm-pb: {title: "SCM-PB, refined", make: coverleaf.PacBayesSCMCV}
  scm-pb-fixed:
    title: SCM-PB, fixed width
    make: coverleaf.PacBayesSCMCV
    params: {refine: false}
    notes: [Not in the paper. It keeps the margin that the search chose and skips the refining step.]

  scm-pb-surface:
    title: SCM-PB of fixed width, chosen by the paper's bound
    make: coverleaf.PacBayesSCMCV
    params:
      {select_by: bound, bound: paper, refine: false, margins: [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6]}

  mc-tied:
    make: coverleaf.KernelLogisticCV
    params: &rbf {kernel: rbf, variance: 10, width: 0.000472, intercept_variance: 16}
  mc-semi: {make: coverleaf.KernelLogisticCV, params: {<<: *rbf, variances: class}}
  mc-sep: {make: coverleaf.KernelLogisticCV, params: {<<: *rbf, variances: class, widths: class}}
  1rest: {make: coverleaf.bench.one_against_rest.OneAgainstRest, params: {settings: *rbf}}
  kernel-logistic:
    title: Kernel logistic
    make: coverleaf.KernelLogisticCV
    params: {max_cv_rows: 8000}

  F1:
    make: coverleaf.KernelLogisticCV
    params: {<<: &linear {kernel: linear, variance: 5, intercept_variance: 0.01}, structure: flat}
  H1: {make: coverleaf.KernelLogisticCV, params: {<<: *linear, variances: level}}
  F2: {make: coverleaf.KernelLogisticCV, params: {<<: *linear, structure: flat, variances: subtree}}
  H2: {make: coverleaf.KernelLogisticCV, params: {<<: *linear, variances: subtree}}
  H1-v1: {title: H1 at v = 1, make: coverleaf.KernelLogistic, params: {<<: *linear, variance: 1}}
  hierarchical:
    title: Hierarchical logistic
    make: coverleaf.KernelLogisticCV
    # docs/kernel-logistic.md says what these save, and what they cost.
    params: &plus
      {<<: *linear, variances: level, calibrate: true, variance: auto, max_variance: 300,
       min_gain: 0.2, held_out_rows: 3000, tol: 0.001}
  flat:
    title: Flat logistic
    make: coverleaf.KernelLogisticCV
    params: {<<: *plus, variances: shared, structure: flat}

  svm: {title: SVM, peer: true, make: coverleaf.bench.peers.TunedSVM}
  svm-satimage:
    role: svm
    title: SVM
    peer: true
    make: coverleaf.bench.peers.TunedSVM
    params: {costs: [1, 3, 10, 30, 100], widths: [1, 2, 4, 8, 16, 32], calibrate: true}
    notes:
      - The published SVM errors on satimage are quoted from Hsu and Lin (2002). Ours is tuned on the
        same folds as the other methods. Its errors are its own, and its probabilities come from a
        logistic regression on its pairwise margins in those folds.
  linear-svc:
    title: LinearSVC
    peer: true
    make: sklearn.svm.LinearSVC
    params: {dual: true, max_iter: 5000}
    grid: {C: [0.1, 0.3, 1, 3, 10]}
  logistic-wipo:
    role: logistic
    title: LogisticRegression
    peer: true
    make: sklearn.linear_model.LogisticRegression
    params: {max_iter: 1000}
    grid: {C: [1, 3, 10, 30, 100, 300]}

datasets:
  breastw:
    reader: &read-uci coverleaf.datasets.uci.read_uci
    files: [uci/breast-cancer-wisconsin.data]
    options: {name: breastw}
    split: {train: 343}
    published: breastw
    credit: &wolberg W. Wolberg (UCI, CC BY 4.0)
  bupa:
    reader: *read-uci
    files: [uci/bupa.data]
    options: {name: bupa}
    split: {train: 170}
    published: bupa
    credit: &forsyth BUPA Medical Research and R. Forsyth (UCI, CC BY 4.0)
    notes: &bupa-notes
      - We follow the paper in predicting the last column. UCI now says that it is a selector of
        training and test rows, not a diagnosis.
  credit:
    reader: *read-uci
    files: [uci/crx.data]
    options: {name: credit}
    split: {train: 353}
    ranges:
      {A1: [a, b], A2: [0, 100], A3: [0, 30], A4: [l, t, u, y], A5: [g, gg, p],
       A6: [aa, c, cc, d, e, ff, i, j, k, m, q, r, w, x], A7: [bb, dd, ff, h, j, n, o, v, z],
       A8: [0, 30], A9: [f, t], A10: [f, t], A11: [0, 70], A12: [f, t], A13: [g, p, s],
       A14: [0, 2000], A15: [0, 100000]}
    published: credit
    credit: J. R. Quinlan (UCI, CC BY 4.0)
    notes:
      - Categories are coded one-hot.
      - &stated Features are scaled by ranges stated in the config; the paper names no scaling. The
        ranges are round limits around the values of the public file, set with no regard to its
        labels, and the bounds take them as given.
  glass:
    reader: *read-uci
    files: [uci/glass.data]
    options: {name: glass}
    split: {train: 107}
    published: glass
    credit: &german B. German (UCI, CC BY 4.0)
    notes: &glass-notes
      - The paper does not say how it made two classes. We set float glass (types 1 and 3) against
        the rest.
  heart:
    reader: *read-uci
    files: [uci/processed.cleveland.data]
    options: {name: heart}
    split: {train: 150}
    ranges: &heart-ranges
      {age: [20, 80], sex: [0, 1], cp: [1, 4], trestbps: [80, 200], chol: [100, 600], fbs: [0, 1],
       restecg: [0, 2], thalach: [60, 220], exang: [0, 1], oldpeak: [0, 7], slope: [1, 3],
       ca: [0, 3], thal: [3, 7]}
    published: heart
    credit: &janosi A. Janosi, W. Steinbrunn, M. Pfisterer and R. Detrano (UCI, CC BY 4.0)
    notes: [*stated]
  haberman:
    reader: *read-uci
    files: [uci/haberman.data]
    options: {name: haberman}
    split: {train: 144}
    published: haberman
    credit: &haberman S. Haberman (UCI, CC BY 4.0)
    void: &by-labels rows were dropped by their labels, to match the paper's row count
  usvotes:
    reader: *read-uci
    files: [uci/house-votes-84.data]
    options: {name: usvotes}
    split: {train: 235}
    published: usvotes
    credit: J. Schlimmer (UCI, CC BY 4.0)
    notes: ["Yes, no and no vote are coded as 1, −1 and 0."]
  satimage:
    reader: *read-uci
    files: [uci/sat.trn, uci/sat.tst]
    options: {name: satimage}
    published: satimage
    credit: &srinivasan A. Srinivasan (UCI, CC BY 4.0)
    notes:
      - &start Learning starts at the paper's width of 0.017 divided by the 36 features, as in its
        author's code. The features are not scaled.
  spambase:
    reader: *read-uci
    files: [uci/spambase.data]
    options: {name: spambase}
    split: {test: 0.5}
    credit: M. Hopkins, E. Reeber, G. Forman and J. Suermondt (UCI, CC BY 4.0)
    notes: ["Each feature x is replaced by log(1 + x), which depends on no other row."]
  magic:
    reader: *read-uci
    files: [uci/magic04.data]
    options: {name: magic}
    split: {test: 0.5}
    ranges:
      {A1: [0, 350], A2: [0, 300], A3: [1, 6], A4: [0, 1], A5: [0, 1], A6: [-600, 600],
       A7: [-350, 350], A8: [-250, 250], A9: [0, 90], A10: [0, 500]}
    credit: R. Bock (UCI, CC BY 4.0)
    notes: [*stated]
  letter:
    reader: *read-uci
    files: [uci/letter-recognition.data]
    options: {name: letter}
    credit: D. Slate (UCI, CC BY 4.0)

  wipo-d:
    reader: coverleaf.datasets.wipo.read_wipo_d
    files: [wipo-d/train-D.npy, wipo-d/test-D.npy, wipo-d/trainDirectory.txt, wipo-d/testDirectory.txt]
    split: {train: 1140}
    published: D
    credit: &wipo-credit WIPO-alpha, collected by WIPO and classified by patent offices
    notes: [The rows are 100 LSA features from a public derivative of section D.]
  wipo-alpha-A: &wipo-alpha
    reader: coverleaf.datasets.wipo.read_wipo_alpha
    folder: wipo_alpha
    options: {section: A}
    features: paper
    split: {test: 0.3333}
    published: A
    credit: *wipo-credit
    absent: Sections A to H need the full WIPO-alpha collection, which WIPO hands out after
      registration. Unpack it and name its folder as wipo_alpha in your config.
  wipo-alpha-B: {<<: *wipo-alpha, options: {section: B}, published: B}
  wipo-alpha-C: {<<: *wipo-alpha, options: {section: C}, published: C}
  wipo-alpha-D: {<<: *wipo-alpha, options: {section: D}, published: D}
  wipo-alpha-E: {<<: *wipo-alpha, options: {section: E}, published: E}
  wipo-alpha-F: {<<: *wipo-alpha, options: {section: F}, published: F}
  wipo-alpha-G: {<<: *wipo-alpha, options: {section: G}, published: G}
  wipo-alpha-H: {<<: *wipo-alpha, options: {section: H}, published: H}
  wipo-b-synthetic:
    title: WIPO section B's tree, with synthetic text
    reader: coverleaf.datasets.wipo.synthetic_section
    files: [wipo-d/trainDirectory.txt, wipo-d/testDirectory.txt]
    options: {section: B, rows: 10794}
    split: {train: 9794}
    credit: *wipo-credit
  osha: &osha
    reader: coverleaf.datasets.corpora.read_osha
    files: [osha/severeinjury.csv.zip]
    credit: Severe injury reports, coded by staff of the US Occupational Safety and Health
      Administration (public domain)
  osha-words: {<<: *osha, role: osha, features: words}
  dmoz:
    reader: coverleaf.datasets.corpora.read_dmoz
    files: [dmoz/cat_hier.txt, dmoz/train.txt, dmoz/validation.txt]
    credit: Open Directory pages, classified by its editors; set by the LSHTC organisers (2009)
  soc: &soc
    path: examples:soc.csv
    target: code
    text: title
    taxonomy: prefixes
    names: {file: examples:soc-names.csv}
    credit: SOC 2010 coding index, Office for National Statistics (Open Government Licence)
  soc-words: {<<: *soc, role: soc, features: words}

  breastw-example:
    {role: breastw, path: examples:breastw.csv, target: diagnosis, split: {train: 343},
     published: breastw, credit: *wolberg}
  bupa-example:
    {role: bupa, path: examples:bupa.csv, target: selector, split: {train: 170},
     published: bupa, credit: *forsyth, notes: *bupa-notes}
  glass-example:
    {role: glass, path: examples:glass.csv, target: type, split: {train: 107},
     published: glass, credit: *german, notes: *glass-notes}
  heart-example:
    {role: heart, path: examples:heart.csv, target: disease, split: {train: 150},
     ranges: *heart-ranges, published: heart, credit: *janosi, notes: [*stated]}
  haberman-example:
    {role: haberman, path: examples:haberman.csv, target: survival, split: {train: 144},
     published: haberman, credit: *haberman, void: *by-labels}
  satimage-example:
    role: satimage
    path: examples:satimage-train.csv
    test: examples:satimage-test.csv
    target: cover
    split: {keep: 1500}
    published: satimage
    credit: *srinivasan
    notes:
      - We train on a subsample of 1500 of the 4435 training rows, so expect more errors than the
        paper's.
      - *start
  soc-example:
    <<: *soc
    role: soc
    features: paper
    split: {keep: 2000}
    notes:
      - Job titles stand in for the paper's patents, which cannot be shipped. We train on a subsample
        of 2000 of each split's training rows.
  soc-tiny: {<<: *soc, role: soc, features: words, split: {keep: 300}}

downloads:
  uci/breast-cancer-wisconsin.data:
    sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/breast-cancer-wisconsin-original/breast-cancer-wisconsin.data.orig
  uci/bupa.data:
    sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
      - https://raw.githubusercontent.com/PepeAlex/BUPA_Liver_Disorders/130ad6c36a4e77020b680c3681747d6e39ef2418/bupa.data
  uci/crx.data:
    sha256: fff49bc186cbddb3ace7371d40d9fbbb3af4f126019c13ff3f562249b1454f4d
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/credit-screening/crx.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/credit-approval/credit-approval.data.orig
  uci/glass.data:
    sha256: dd67373f4baf2807345df02cbfef2093d342e61ad0d82a4fb79af43ef8ce449d
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/glass/glass.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/glass-identification/glass-identification.data.orig
  uci/processed.cleveland.data:
    sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/heart-disease/processed.cleveland.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/heart-disease-cleveland/heart-disease-cleveland.data.orig
  uci/haberman.data:
    sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/haberman-survival/haberman-survival.data.orig
  uci/house-votes-84.data:
    sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/congressional-voting-records/congressional-voting-records.data.orig
  uci/sat.trn:
    sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.trn
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/statlog-project-landsat-satellite/statlog-project-landsat-satellite.data.orig
  uci/sat.tst:
    sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.tst
      - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sat.tst
  uci/spambase.data:
    sha256: ebec58cfca94ea61c77df632314acae15bad410f4769d38b1a66cb41050e3431
    # UCI's own copy has other line ends, and so another checksum.
    urls:
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/spambase/spambase.data.orig
  uci/magic04.data:
    sha256: e9314b7ebd4b4b59a3b3d65f7316663963777b16a46786877651dbbaa640b36a
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/magic/magic04.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/magic-gamma-telescope/magic-gamma-telescope.data.orig
  uci/letter-recognition.data:
    sha256: 2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/letter-recognition/letter-recognition.data
      - https://raw.githubusercontent.com/JackDunnNZ/UCIData.jl/9f22016b515c0619a3d7e92f72862daf5cb91848/datafiles/classification/letter-recognition/letter-recognition.data.orig
  wipo-d/train-D.npy:
    sha256: eee105cfe6b91e04e3d964061a4cc2f04df2f53c1fadec063f9d902e467ab0b9
    urls:
      - https://raw.githubusercontent.com/ermlickw/AIT690/21c14920c555c079c9b80e8b5b140ea597ec0afd/PatentPredictionProject/train-D.npy
  wipo-d/test-D.npy:
    sha256: 57e4a0a7a293cd13402b80a9d7dd2ad21cbec7f1e580d5fb3a495479b72d692d
    urls:
      - https://raw.githubusercontent.com/ermlickw/AIT690/21c14920c555c079c9b80e8b5b140ea597ec0afd/PatentPredictionProject/test-D.npy
  wipo-d/trainDirectory.txt:
    sha256: 750d487a33646bf28f609d0bf6fcfeee03e2d01fa59d1a93bd8010fb441b0421
    urls:
      - https://raw.githubusercontent.com/lo2aayy/patent-classification/39c6d1a1675caa5e195b53ad16918cc0198a9a96/resources/trainDirectory.txt
  wipo-d/testDirectory.txt:
    sha256: 5bc11b84e1714cee6b8e3b4893128de6150b01920096bb8fc47066d305f5c635
    urls:
      - https://raw.githubusercontent.com/lo2aayy/patent-classification/39c6d1a1675caa5e195b53ad16918cc0198a9a96/resources/testDirectory.txt
  dmoz/cat_hier.txt:
    sha256: 3b20862d08730f5a5a3a03b166d6e30e702cd8c2ccdaef30f7e52dd84d7632ef
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/cat_hier.txt
  dmoz/train.txt:
    sha256: ee6a46c92ea2c6de5f7b43d9ea4c5b1fc7cf0f482663b900f2a8bbba84b6f359
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/Task2_Train:RDFData_Test:CrawlData/train.txt
  dmoz/validation.txt:
    sha256: 59da862fca05901698ca5813d9fef59fa022b3180be297c672ddf156ec48deaf
    urls:
      - https://raw.githubusercontent.com/krispingal/hier_txt_classifier/dc116fa87fcc8d2d08b70434ac1e617e308165b6/dry-run_lshtc_dataset/Task2_Train:RDFData_Test:CrawlData/validation.txt
  osha/severeinjury.csv.zip:
    sha256: 901a2a3f70e4639a453e00cbbb90941acc348d38fd31c8182a5c6f56d4cda857
    urls:
      - https://raw.githubusercontent.com/Roberttheachiever/SeverlyInjuriedWorkers/2f93eeabdc536997475ae278111a9741a8e04c1e/severeinjury.csv.zip
