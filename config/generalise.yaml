# Do the papers' claims hold on data that they did not use? Merged into config.yaml.

suites:
  generalise: [machines, kernels, kernels-large, corpora]

experiments:
  machines:
    title: Covering machines on other tables
    section: wider
    datasets:
      [annthyroid, balance, blood, car, colic, ecoli, euthyroid, german, hepatitis,
       hillvalley, ilpd, iris, krkp, monks2, mushroom, newthyroid, nursery, optdigits,
       ozone, parkinsons, relax, seeds, segment, seismic, tae, thoracic, wdbc, wine, wpbc,
       yeast, spambase-700, magic-700]
    methods: [svm, scm, scm-pb, scm-pb-surface]
    # Seeds under 200 served to build the methods and the tests, and to count the repeats needed.
    first_seed: 200
    repeats: 30
    repeats_of: {svm: 4, scm-pb-surface: 5}
    grid_repeats: 1  # the figures pool the tables
    notes:
      - These are spambase, magic and the panel's tables, each cut to its commonest class and the
        rest, and to 700 training rows. They are standardised on those rows, so a bound is only nominal.
      - To save time, the SVM runs on four of the thirty splits, and the search by the bound on five.
  kernels: &kernels
    title: Learned kernels on small tables
    section: wider
    datasets: [balance-3, ecoli-8, iris-3, newthyroid-3, seeds-3, segment-7, tae-3, wine-3]
    methods: [mc-sep-any, 1rest-any, mc-tied-any, svm]
    first_seed: 200
    repeats: 40
    repeats_of: {svm: 15}
    grid_repeats: 1
    notes:
      - &several These are the panel's tables of more than two classes, with their own labels. The
        number in a name counts the classes. Features are standardised on the training rows.
      - To save time, the SVM runs on fifteen of the forty splits.
  kernels-large:
    <<: *kernels
    title: Learned kernels on larger tables, from 1000 training rows
    datasets: [annthyroid-3, car-4, nursery-5, optdigits-10, yeast-10, letter-26]
    repeats: 10
    repeats_of: {svm: 3}
    notes: [*several, "To save time, the SVM runs on three of the ten splits."]
  corpora:
    title: The paper's models on the words of ten corpora
    section: wider
    datasets:
      [soc-paper, us-soc-paper, uk-sic-paper, osha-paper, receipts-paper, cbo-paper, kldb-paper,
       dmoz-paper, clinc150-paper, hwu64-paper]
    methods: [F1-bag, H1-bag, H2-bag, H1-v1-bag, H1-ours-bag, linear-svc-tuned, logistic-tuned]
    first_seed: 200
    repeats: 5
    repeats_of: {H1-ours-bag: 1, linear-svc-tuned: 1, logistic-tuned: 1}
    folds: 3
    grid_repeats: 1
    notes:
      - The trees are whole. To save time, a split has at most 1500 training rows and 1500 test
        rows, and the peers and H1 at our settings run on the first of the five splits.
      - Every method reads a bag of words, and no code book's titles. No text is among both the
        training and the test rows.
      - dmoz, clinc150 and hwu64 keep their published training and test rows, so that their five
        repeats differ only in the folds.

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
    make: coverleaf.bench.peers.one_against_rest.OneAgainstRest
    params: {settings: *rbf}
  F1-bag: &bag
    role: F1
    make: coverleaf.KernelLogisticCV
    params: {<<: &linear {kernel: linear, variance: 5, intercept_variance: 0.01}, structure: flat}
    inputs: [words]
  H1-bag: {<<: *bag, role: H1, params: {<<: *linear, variances: level}}
  H2-bag: {<<: *bag, role: H2, params: {<<: *linear, variances: subtree}}
  H1-v1-bag:
    <<: *bag
    role: H1-v1
    title: H1 at v = 1
    make: coverleaf.KernelLogistic
    params: {<<: *linear, variance: 1}
  H1-ours-bag:
    <<: *bag
    role: H1-ours
    title: H1, our settings
    params:
      {<<: *linear, variances: level, calibrate: true, variance: auto, max_variance: 300,
       min_gain: 0.2, held_out_rows: 3000, tol: 0.001}

datasets:
  balance-3: &panel
    reader: coverleaf.bench.data.uci.read_panel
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
    reader: coverleaf.bench.data.uci.read_uci
    scale: standard
    files: [uci/letter-recognition.data]
    options: {name: letter}
    split: {keep: 1000}
    credit: D. Slate (UCI, CC BY 4.0)
  spambase-700:
    <<: &sample {reader: coverleaf.bench.data.uci.read_uci, scale: standard, split: {train: 700}}
    role: spambase
    files: [uci/spambase.data]
    options: {name: spambase}
    credit: M. Hopkins, E. Reeber, G. Forman and J. Suermondt (UCI, CC BY 4.0)
  magic-700:
    <<: *sample
    role: magic
    files: [uci/magic04.data]
    options: {name: magic}
    credit: R. Bock (UCI, CC BY 4.0)

  soc-paper:
    <<: &corpus {features: words, split: {distinct: true, keep: 1500, keep_test: 1500}}
    role: soc
    title: UK job titles
    path: examples:soc.csv
    target: code
    text: title
    taxonomy: prefixes
    credit: SOC 2010 coding index, Office for National Statistics (Open Government Licence)
  us-soc-paper:
    <<: *corpus
    role: us-soc
    title: US job titles
    path: codes/us-soc-titles.xlsx
    target: 2018 SOC Code
    text: 2018 SOC Direct Match Title
    code_book: codes/us-soc-book.xlsx
    credit: SOC 2018 direct match titles and structure, US Bureau of Labor Statistics (public domain)
  uk-sic-paper:
    <<: *corpus
    inner_codes: own
    role: uk-sic
    title: UK business activities
    path: codes/uk-sic-index.xlsx
    sheet: Alphabetical Index
    header: 3
    target: UK SIC 2007
    text: Activity
    code_book: codes/uk-sic-book.xlsx
    book_sheet: reworked structure
    credit: SIC 2007 index and structure, Office for National Statistics (Open Government Licence)
  osha-paper:
    <<: *corpus
    role: osha
    title: OSHA injury reports
    path: osha/severeinjury.csv.zip
    encoding: cp1252
    target: Event
    text: Final Narrative
    code_book: codes/oiics-book.xlsx
    book_sheet: Event
    credit: Severe injury reports, coded by staff of the US Occupational Safety and Health
      Administration; OIICS 2.01, Bureau of Labor Statistics (both public domain)
  receipts-paper:
    <<: *corpus
    inner_codes: own
    role: receipts
    title: French receipts
    path: codes/receipts.csv
    target: Code coicop
    text: product
    missing: [ILLISIBLE]
    code_book: codes/receipts-book.csv
    language: french
    credit: Lines of till receipts, coded to COICOP at Insee, from its repository codif-coicop-bdf (MIT licence)
  cbo-paper:
    <<: *corpus
    inner_codes: own
    role: cbo
    title: Brazilian job titles
    path: codes/cbo.csv
    target: codigo
    text: termo
    taxonomy: prefixes
    language: portuguese
    credit: Classificação Brasileira de Ocupações, Brazil's labour ministry (public domain)
  kldb-paper:
    <<: *corpus
    role: kldb
    title: German job titles
    reader: coverleaf.bench.data.corpora.read_kldb
    files: [codes/kldb-titles.xlsx]
    language: german
    credit: Job titles of January 2019, coded to KldB 2010, Germany's Federal Employment Agency (no stated licence)
  dmoz-paper:
    role: dmoz
    title: Open Directory
    reader: coverleaf.bench.data.corpora.read_dmoz
    files: [dmoz/cat_hier.txt, dmoz/train.txt, dmoz/validation.txt]
    split: {distinct: true, keep: 1500, keep_test: 1500}
    credit: Open Directory pages, classified by its editors; set by the LSHTC organisers (2009)
  clinc150-paper:
    <<: *corpus
    role: clinc150
    title: CLINC150
    reader: coverleaf.bench.data.corpora.read_intents
    files:
      [intents/CLINC150/train_10/seq.in, intents/CLINC150/train_10/label,
       intents/CLINC150/test/seq.in, intents/CLINC150/test/label,
       intents/domains.json]
    credit: Requests to an assistant in ten domains, from Larson et al. (2019) (CC BY 3.0)
  hwu64-paper:
    <<: *corpus
    role: hwu64
    title: HWU64
    reader: coverleaf.bench.data.corpora.read_intents
    files:
      [intents/HWU64/train_10/seq.in, intents/HWU64/train_10/label,
       intents/HWU64/test/seq.in, intents/HWU64/test/label]
    options: {separator: _}
    credit: Requests to a home robot, from Liu et al. (2019) (CC BY 4.0)
