# The papers' experiments come first, then the suites that run them, their methods and their data sets.
# The files in config/ add the other suites and the downloads. docs/config.md explains each key.
# Your own coverleaf.yaml is merged in last: `coverleaf init` writes one to start from.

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
  uci-choices:
    title: What the 2005 paper leaves open
    section: choices
    datasets: [breastw, bupa, credit, glass, heart, haberman, usvotes]
    methods: [svm, scm, scm-pb, scm-pb-surface]
    # Each choice replaces some of those. Only what it changes is fitted; `uci` has the rest.
    choices:
      Ties go to more balls: {scm: scm-largest, scm-pb: scm-pb-largest}
      No refinement: {scm-pb: scm-pb-fixed}
      Both of these: {scm: scm-largest, scm-pb: scm-pb-fixed-largest}
      All tables standardised:
        {breastw: breastw-standard, bupa: bupa-standard, credit: credit-standard,
         glass: glass-standard, heart: heart-standard, haberman: haberman-standard,
         usvotes: usvotes-standard}
      No table scaled: {credit: credit-unscaled, heart: heart-unscaled}
      At most 5 balls: {scm: scm-5, scm-pb: scm-pb-5}
      At most 50 balls: {scm: scm-50, scm-pb: scm-pb-50}
      A coarse SVM grid: {svm: svm-coarse}
      An untuned SVM: {svm: svm-untuned}
      "Glass: windows or not": {glass: glass-windows}
      "Glass: type 2 or not": {glass: glass-type-2}
    first_seed: 200
    repeats: 20
    grid_repeats: 0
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
    title: Flat against hierarchical models on WIPO's patents
    section: hierarchy
    datasets:
      [wipo-d, wipo-alpha-A, wipo-alpha-B, wipo-alpha-C, wipo-alpha-D, wipo-alpha-E, wipo-alpha-F,
       wipo-alpha-G, wipo-alpha-H]
    methods: [F1, H1, F2, H2, H1-v1, H1-ours, linear-svc, logistic-wipo]
    first_seed: 200
    repeats: 80
    repeats_of: {F2: 20, H2: 40, H1-v1: 40, H1-ours: 10, linear-svc: 10, logistic-wipo: 10}
    repeats_per_job: 40
    notes:
      - The paper uses three splits, which are too few to tell the methods apart. The peers, which
        take far longer, run on the first ten of ours.
      - *solver
      - *one-thread
  inpi:
    title: Flat against hierarchical models on patent titles
    section: hierarchy
    datasets: [inpi-A, inpi-B, inpi-C, inpi-D, inpi-E, inpi-F, inpi-G, inpi-H]
    methods: [F1, H1, F2, H2, H1-v1, H1-ours, linear-svc-tuned, logistic-tuned]
    # The repeats were fixed by their cost, before any of these seeds was run.
    first_seed: 200
    repeats: 10
    repeats_of: {H1-ours: 3, linear-svc-tuned: 3, logistic-tuned: 3}
    grid_repeats: 0
    notes:
      - We draw ten splits for the paper's three. The peers, which take longer, run on the first three.
      - *solver
      - *one-thread
  satimage-grid: &satimage-grid
    title: The gradient search beside a grid, on satimage
    section: learning
    datasets: [satimage]
    methods: [mc-tied, mc-tied-grid]
    first_seed: 200
    repeats: 5  # as in the first job of `satimage`, whose fits of mc-tied then serve both
    repeats_of: {mc-tied-grid: 1}
  wipo-grid: &wipo-grid
    title: The gradient search beside a grid, on patents
    section: learning
    datasets: [wipo-d]
    methods: [F1, F1-grid]
    first_seed: 200
    repeats: 5

  uci-quick:
    <<: *uci
    datasets: [breastw-example, bupa-example, glass-example, heart-example, haberman-example]
    first_seed: 0
    methods: [svm, scm, scm-pb, scm-pb-surface]
    repeats: 10
    repeats_of: {svm: 4}
    grid_repeats: 2
  satimage-quick:
    <<: *satimage
    datasets: [satimage-example]
    first_seed: 0
    repeats: 2
    repeats_of: {}
    grid_repeats: 1
    notes: [*solver, *one-thread]
  soc-quick:
    <<: *wipo
    title: Flat against hierarchical models on job titles
    datasets: [soc-example]
    methods: [F1, H1, F2, H2, H1-v1, H1-ours, linear-svc]
    first_seed: 0
    repeats: 5
    repeats_of: {H1-ours: 3, linear-svc: 3}
    grid_repeats: 1
    notes: [*solver, *one-thread]
  satimage-grid-quick:
    <<: *satimage-grid
    datasets: [satimage-example]
    methods: [mc-tied, mc-tied-grid-quick]
    first_seed: 0
    repeats: 2
    repeats_of: {mc-tied-grid-quick: 1}
    grid_repeats: 1
  soc-grid-quick:
    <<: *wipo-grid
    title: The gradient search beside a grid, on job titles
    datasets: [soc-example]
    first_seed: 0
    repeats: 5
    repeats_of: {F1-grid: 1}
    grid_repeats: 1

  smoke-table: {section: covering, datasets: [glass-example], methods: [svm, scm], repeats: 2}
  smoke-text: {section: text, datasets: [soc-tiny], methods: [H1-v1, linear-svc], folds: 2, coding: true}
  smoke-study: {section: simulation, methods: [bound-simulation-tiny]}

suites:
  paper: [uci, uci-choices, satimage, inpi, wipo, satimage-grid, wipo-grid]
  smoke: [smoke-table, smoke-text, smoke-study]
  quick: [uci-quick, satimage-quick, soc-quick, satimage-grid-quick, soc-grid-quick]
  extended: ["suite:panel", "suite:guarantees", "suite:text", "suite:generalise"]

methods:
  # The lists are the grids. A covering machine also tries every size up to `max_balls`.
  scm:
    title: SCM
    make: coverleaf.SetCoveringMachineCV
    params: &scm-grid
      {kinds: [conjunction, disjunction], penalties: [0.5, 0.7, 1, 1.4, 2, 4, 100], max_balls: 20}
  scm-pb:
    title: SCM-PB, refined
    make: coverleaf.PacBayesSCMCV
    params: &scm-pb-grid {<<: *scm-grid, margins: [0, 0.02, 0.05, 0.1, 0.2, 0.4]}
  scm-pb-fixed:
    title: SCM-PB, fixed width
    make: coverleaf.PacBayesSCMCV
    params: {<<: *scm-pb-grid, refine: false}
    notes: [Not in the paper. It keeps the margin that the search chose and skips the refining step.]

  scm-pb-surface:
    title: SCM-PB, fixed, by bound
    make: coverleaf.PacBayesSCMCV
    params:
      {<<: *scm-grid, select_by: bound, bound: paper, refine: false,
       margins: [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6]}
    notes: ["Its width is fixed, and the paper's bound chooses its parameters."]

  # The other ways to settle what the 2005 paper leaves open.
  scm-largest:
    title: SCM, most balls
    make: coverleaf.bench.peers.largest_machines.LargestSCM
    params: *scm-grid
  scm-pb-largest:
    title: SCM-PB, most balls
    make: &largest coverleaf.bench.peers.largest_machines.LargestPacBayesSCM
    params: *scm-pb-grid
  scm-pb-fixed-largest:
    {title: "SCM-PB, fixed, most balls", make: *largest, params: {<<: *scm-pb-grid, refine: false}}
  scm-5: {title: "SCM, 5 balls", make: coverleaf.SetCoveringMachineCV, params: {<<: *scm-grid, max_balls: 5}}
  scm-50: {title: "SCM, 50 balls", make: coverleaf.SetCoveringMachineCV, params: {<<: *scm-grid, max_balls: 50}}
  scm-pb-5: {title: "SCM-PB, 5 balls", make: coverleaf.PacBayesSCMCV, params: {<<: *scm-pb-grid, max_balls: 5}}
  scm-pb-50: {title: "SCM-PB, 50 balls", make: coverleaf.PacBayesSCMCV, params: {<<: *scm-pb-grid, max_balls: 50}}
  svm-coarse:
    title: SVM, coarse grid
    make: coverleaf.bench.peers.svm.TunedSVM
    params: {costs: [1, 10, 100], widths: [0.5, 2, 6]}
  svm-untuned:  # at scikit-learn's C, and about its width
    title: SVM, untuned
    make: coverleaf.bench.peers.svm.TunedSVM
    params: {costs: [1], widths: [2]}

  mc-tied:
    make: coverleaf.KernelLogisticCV
    params: &rbf {kernel: rbf, variance: 10, width: 0.000472, intercept_variance: 16}
  mc-semi: {make: coverleaf.KernelLogisticCV, params: {<<: *rbf, variances: class}}
  mc-sep: {make: coverleaf.KernelLogisticCV, params: {<<: *rbf, variances: class, widths: class}}
  1rest: {make: coverleaf.bench.peers.one_against_rest.OneAgainstRest, params: {settings: *rbf}}
  mc-tied-grid: &mc-tied-grid
    title: mc-tied, by a grid
    make: coverleaf.bench.peers.kernel_grid.KernelGrid
    params:
      settings: *rbf
      variances: [3, 10, 30, 100, 300]
      widths: [0.0001, 0.0002, 0.0004, 0.0008, 0.0016, 0.0032]
  mc-tied-grid-quick:
    <<: *mc-tied-grid
    role: mc-tied-grid
    params: {settings: *rbf, variances: [3, 10, 30, 100], widths: [0.0001, 0.0002, 0.0004, 0.0008]}
  kernel-logistic:
    title: Kernel logistic
    make: coverleaf.KernelLogisticCV
    params: {max_cv_rows: 8000}

  F1:
    make: coverleaf.KernelLogisticCV
    params: {<<: &linear {kernel: linear, variance: 5, intercept_variance: 0.01}, structure: flat}
  F1-grid:
    title: F1, by a grid
    make: coverleaf.bench.peers.kernel_grid.KernelGrid
    params: {settings: {<<: *linear, structure: flat}, variances: [1, 2, 4, 8, 16, 32, 64, 128]}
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
  H1-ours: {title: "H1, our settings", make: coverleaf.KernelLogisticCV, params: *plus}
  flat:
    title: Flat logistic
    make: coverleaf.KernelLogisticCV
    params: {<<: *plus, variances: shared, structure: flat}

  svm:
    title: SVM
    peer: true
    make: coverleaf.bench.peers.svm.TunedSVM
    # The widths are multiples of one over the sum of the features' variances.
    params: {costs: [0.1, 1, 10, 100, 1000], widths: [0.02, 0.1, 0.5, 2, 6, 18]}
  svm-satimage:
    role: svm
    title: SVM
    peer: true
    make: coverleaf.bench.peers.svm.TunedSVM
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
  linear-svc-tuned: &tuned-peer
    role: linear-svc
    title: LinearSVC
    peer: true
    make: coverleaf.bench.peers.text.TunedPeer
    params: {peer: linear-svc}
    inputs: [words]
    notes:
      - The grid of C grows until the choice is not at its edge. Probabilities are calibrated on the
        same folds, so the peer too can decide by least expected loss.
  logistic-tuned: {<<: *tuned-peer, role: logistic, title: LogisticRegression, params: {peer: logistic}}

datasets:
  breastw: &breastw
    reader: &read-uci coverleaf.bench.data.uci.read_uci
    files: [uci/breast-cancer-wisconsin.data]
    options: {name: breastw}
    split: {train: 343}
    published: breastw
    credit: &wolberg W. Wolberg (UCI, CC BY 4.0)
  bupa: &bupa
    reader: *read-uci
    files: [uci/bupa.data]
    options: {name: bupa}
    split: {train: 170}
    published: bupa
    credit: &forsyth BUPA Medical Research and R. Forsyth (UCI, CC BY 4.0)
    notes: &bupa-notes
      - We follow the paper in predicting the last column. UCI now says that it is a selector of
        training and test rows, not a diagnosis.
  credit: &credit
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
  glass: &glass
    reader: *read-uci
    files: [uci/glass.data]
    options: {name: glass}
    split: {train: 107}
    published: glass
    credit: &german B. German (UCI, CC BY 4.0)
    notes: &glass-notes
      - The paper does not say how it made two classes. We set float glass (types 1 and 3) against
        the rest.
  heart: &heart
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
  haberman: &haberman-table
    reader: *read-uci
    files: [uci/haberman.data]
    options: {name: haberman}
    split: {train: 144}
    published: haberman
    credit: &haberman S. Haberman (UCI, CC BY 4.0)
    void: &by-labels rows were dropped by their labels, to match the paper's row count
  usvotes: &usvotes
    reader: *read-uci
    files: [uci/house-votes-84.data]
    options: {name: usvotes}
    split: {train: 235}
    published: usvotes
    credit: J. Schlimmer (UCI, CC BY 4.0)
    notes: ["Yes, no and no vote are coded as 1, −1 and 0."]
  breastw-standard: {<<: *breastw, scale: standard, notes: []}
  bupa-standard: {<<: *bupa, scale: standard, notes: []}
  credit-standard: {<<: *credit, scale: standard, ranges: {}, notes: []}
  glass-standard: {<<: *glass, scale: standard, notes: []}
  heart-standard: {<<: *heart, scale: standard, ranges: {}, notes: []}
  haberman-standard: {<<: *haberman-table, scale: standard, notes: []}
  usvotes-standard: {<<: *usvotes, scale: standard, notes: []}
  credit-unscaled: {<<: *credit, ranges: {}, notes: []}
  heart-unscaled: {<<: *heart, ranges: {}, notes: []}
  glass-windows: {<<: *glass, options: {name: glass-windows}, notes: []}
  glass-type-2: {<<: *glass, options: {name: glass-type-2}, notes: []}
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
    reader: coverleaf.bench.data.wipo.read_wipo_d
    files: [wipo-d/train-D.npy, wipo-d/test-D.npy, wipo-d/trainDirectory.txt, wipo-d/testDirectory.txt]
    split: {train: 1140}
    published: D
    credit: &wipo-credit WIPO-alpha, collected by WIPO and classified by patent offices
    stand_in: section D's features
    notes: [The rows are 100 LSA features from a public derivative of section D.]
  wipo-alpha-A: &wipo-alpha
    reader: coverleaf.bench.data.wipo.read_wipo_alpha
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
  inpi-A: &inpi
    reader: coverleaf.bench.data.inpi.read_inpi
    files:
      [inpi/Patente_2670_08032022.xml, inpi/Patente_2676_19042022.xml, inpi/Patente_2677_26042022.xml,
       inpi/Patente_2691_02082022.xml, inpi/Patente_2702_18102022.xml, inpi/Patente_2704_01112022.xml,
       inpi/Patente_2707_22112022.xml]
    options: {section: A}
    features: paper
    language: portuguese
    split: {test: 0.3333, distinct: true}
    published: A
    stand_in: Brazilian patent titles
    notes:
      - These are not WIPO-alpha's patents. They are Brazilian ones of 2022, in Portuguese, and each
        is a title of about 11 words, where the paper had English titles and claims. A section has 83
        to 1484 of them, where the paper trained on 1140 or more, so most main groups have one or two.
      - The taxonomy, the label (the main group of the first code), the recipe and the split of two
        to one are the paper's. The stemmer and the stop words are Portuguese, and no title is among
        both the training and the test rows.
    credit: Patent gazettes of 2022, classified by the examiners and applicants of INPI, Brazil (no stated licence)
  inpi-B: {<<: *inpi, options: {section: B}, published: B}
  inpi-C: {<<: *inpi, options: {section: C}, published: C}
  inpi-D: {<<: *inpi, options: {section: D}, published: D}
  inpi-E: {<<: *inpi, options: {section: E}, published: E}
  inpi-F: {<<: *inpi, options: {section: F}, published: F}
  inpi-G: {<<: *inpi, options: {section: G}, published: G}
  inpi-H: {<<: *inpi, options: {section: H}, published: H}
  wipo-b-synthetic:
    title: WIPO section B's tree, with synthetic text
    reader: coverleaf.bench.data.wipo.synthetic_section
    files: [wipo-d/trainDirectory.txt, wipo-d/testDirectory.txt]
    options: {section: B, rows: 10794}
    split: {train: 9794}
    credit: *wipo-credit
  osha-words:
    role: osha
    reader: coverleaf.bench.data.corpora.read_osha
    files: [osha/severeinjury.csv.zip]
    features: words
    credit: Severe injury reports, coded by staff of the US Occupational Safety and Health
      Administration (public domain)
  dmoz:
    reader: coverleaf.bench.data.corpora.read_dmoz
    files: [dmoz/cat_hier.txt, dmoz/train.txt, dmoz/validation.txt]
    credit: Open Directory pages, classified by its editors; set by the LSHTC organisers (2009)
  soc-words: &soc
    role: soc
    path: examples:soc.csv
    target: code
    text: title
    taxonomy: prefixes
    names: {file: examples:soc-names.csv}
    features: words
    credit: SOC 2010 coding index, Office for National Statistics (Open Government Licence)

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
    features: paper
    split: {keep: 2000}
    notes:
      - Job titles stand in for the paper's patents, which cannot be shipped. We train on a subsample
        of 2000 of each split's training rows.
  soc-tiny: {<<: *soc, split: {keep: 300}}
