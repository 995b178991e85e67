# Times and memory, each beside a peer's. Merged into config.yaml.

suites:
  speed:
    [speed-uci, speed-spambase, speed-satimage, speed-letter, speed-objective, speed-text, speed-dmoz,
     serving, limits, scaling, largest]
  million: [million]  # apart, since it needs 8 GB

experiments:
  speed-uci: &speed
    title: SCM-PB on the seven UCI sets
    section: speed
    timing: true
    datasets: [breastw, bupa, credit, glass, heart, haberman, usvotes]
    methods: [scm-pb, svm, svm-2-jobs]
    repeats: 2
    comparisons:
      - {title: "PacBayesSCMCV, the seven UCI sets", ours: scm-pb, peers: &svms [svm, svm-2-jobs], pooled: true}
  speed-spambase:
    <<: *speed
    title: SCM-PB on spambase
    datasets: [spambase]
    repeats: 1
    comparisons: [{title: PacBayesSCMCV, ours: scm-pb, peers: *svms}]
  speed-satimage:
    <<: *speed
    title: Kernel learning on satimage
    datasets: [satimage]
    methods: [mc-tied, mc-sep, svm-satimage-2-jobs]
    repeats: 1
    comparisons:
      - {title: mc-tied with learning, ours: mc-tied, peers: [svm-satimage-2-jobs]}
      - {title: mc-sep with learning, ours: mc-sep, peers: [svm-satimage-2-jobs]}
    notes: [The SVM searches the grid of the paper suite's, and is not calibrated.]
  speed-letter:
    <<: *speed
    title: Kernel learning on letter
    datasets: [letter]
    methods: [kernel-logistic-letter, svm-letter-2-jobs]
    repeats: 1
    folds: 3
    comparisons: [{title: KernelLogisticCV, ours: kernel-logistic, peers: [svm-letter-2-jobs]}]
  speed-objective:
    <<: *speed
    title: One flat fit, to the same objective
    datasets: [osha-words, dmoz]
    methods: [same-objective]
    repeats: 1
    comparisons:
      - {title: One flat linear fit, ours: flat-fit, peers: [lbfgs, newton-cg, saga]}
    notes:
      - The goal is the lowest objective that any solver reaches at its default tolerance. Ours gets
        the loosest tolerance that reaches it. A solver that stops short is tightened until it
        comes within 0.001% of the goal, or is already slower than one that did.
  speed-text: &speed-text
    <<: *speed
    title: The default text model on job titles, injury reports and business activities
    datasets: [soc-words, soc-terms, osha-words, uk-sic-words]
    methods: [hierarchical, linear-svc-2-jobs]
    repeats: 1
    comparisons:
      - {title: hierarchical on words, ours: hierarchical, peers: &linear-svcs [linear-svc-2-jobs]}
  speed-dmoz:
    <<: *speed-text
    title: The default text model on web pages
    datasets: [dmoz]
    comparisons: [{title: hierarchical on words, ours: hierarchical, peers: *linear-svcs}]
  serving:
    title: What a user waits for
    section: limits
    timing: true
    methods: [one-row, one-row-embeddings, texts-200k, texts-200k-words]
    notes:
      - &whole Each fit is a whole `coverleaf fit` in a new process, from the table to the model's file.
      - One row goes through `coverleaf.load(path).predict`. Its peer is a scikit-learn pipeline of
        tf-idf on words and characters, and LinearSVC. A cold start is `coverleaf predict` of one row.
      - &made-up The made-up texts have 15 words each, and 1000 codes.
  million:
    title: A million texts
    section: limits
    timing: true
    methods: [texts-1m]
    notes: [*whole, *made-up]
  limits:
    title: How near the machine's limit
    section: limits
    timing: true
    datasets: [satimage, osha-words]
    methods: [product-rate]
    notes:
      - A kernel product can hardly outrun this machine's plain matrix product (sgemm), and time spent
        outside products is overhead.
  scaling:
    title: Growth with rows and classes
    section: scaling
    timing: true
    datasets: [wipo-b-synthetic]
    methods: [growth]
  largest:
    title: Learning the paper's largest task
    section: speed
    timing: true
    datasets: [wipo-b-synthetic]
    methods: [H1]

methods:
  svm-2-jobs: {title: "SVM, two jobs", make: coverleaf.bench.peers.svm.TunedSVM, jobs: 2}
  svm-satimage-2-jobs:
    title: SVM, two jobs
    make: coverleaf.bench.peers.svm.TunedSVM
    params: {costs: [1, 3, 10, 30, 100], widths: [1, 2, 4, 8, 16, 32]}
    jobs: 2
  kernel-logistic-letter:
    role: kernel-logistic
    title: Kernel logistic
    make: coverleaf.KernelLogisticCV
    params: {max_cv_rows: 8000, tol: 0.001}
    notes: [The kernel is learned on 8000 of the training rows. The last fit uses them all.]
  svm-letter-2-jobs:
    title: SVM, two jobs
    make: coverleaf.bench.peers.svm.TunedSVM
    params: {costs: [3, 30], widths: [2, 6, 18]}
    jobs: 2
  linear-svc-2-jobs:
    title: LinearSVC, two jobs
    make: sklearn.svm.LinearSVC
    params: {dual: true, max_iter: 5000}
    grid: {C: [0.1, 0.3, 1, 3, 10]}
    jobs: 2
  same-objective: {study: coverleaf.bench.studies.objective.race, params: {variance: 30}}
  product-rate: {study: coverleaf.bench.studies.limits.product_rate}
  growth: {study: coverleaf.bench.studies.growth.curves}
  one-row: {study: &one-row coverleaf.bench.studies.serving.one_row}
  one-row-embeddings:
    study: *one-row
    params: {options: [--embeddings]}
    needs: onnxruntime
    absent: ONNX Runtime is not installed. Install Coverleaf with its embeddings extra to add that row.
  texts-200k: {study: &large coverleaf.bench.studies.serving.large_fit, params: {rows: 200000}}
  texts-200k-words: {study: *large, params: {rows: 200000, options: [--features, words]}}
  texts-1m: {study: *large, params: {rows: 1000000}}

datasets:
  soc-terms:
    title: soc, words and characters
    path: examples:soc.csv
    target: code
    text: title
    taxonomy: prefixes
    credit: SOC 2010 coding index, Office for National Statistics (Open Government Licence)
