# Coding text, beyond the papers. Merged into config.yaml.

suites:
  text: [text, patent-titles, intents, text-columns, text-curve]

experiments:
  text: &text
    title: Coding text into a taxonomy
    section: text
    datasets: [soc-whole, us-soc-whole, uk-sic-sample, osha-text, kldb]
    methods:
      [tuned, fine-tuned, hierarchical, kernel-ridge, hierarchical-words, linear-svc-titles,
       hiclass-titles]
    # Seeds under 200 served to build the methods.
    first_seed: 200
    folds_used: 1
    grid_repeats: 0  # beside a search on one fold, testing each point would double the peers' time
    coding: true
    notes:
      - &distinct No text is among both the training and the test rows, or on both sides of a fold,
        even with other case, punctuation, endings or order of its words. A code book's titles are training rows only.
      - &one-fold Every method chooses its settings, its calibration and its threshold on the same
        fifth of the training rows, and then learns from all of them.
      - Every tree is whole. To bound the time of tuning, uk-sic trains on 10,000 rows, kldb on 4000
        and osha on 3000. Each corpus has one split.
  patent-titles:
    <<: *text
    title: Patent titles, from later gazettes
    datasets: [inpi]
    methods: [hierarchical, kernel-ridge, hierarchical-words, linear-svc-titles]
    notes:
      - The first four gazettes train, and the later three test. There are under two training rows a
        code, so most of what can be learned lies in the upper levels of the tree.
      - *distinct
      - *one-fold
  intents:
    <<: *text
    title: Ten rows a class
    datasets: [banking77, clinc150, hwu64]
    methods: [tuned, hierarchical, kernel-ridge, hierarchical-words, linear-svc-titles, fasttext]
    notes:
      - The training and test rows are the published ones. No method reads the labels' names.
      - *one-fold
  text-columns:
    <<: *text
    title: Till receipts, with their shop and price
    datasets: [receipts-whole]
    methods: [hierarchical, kernel-ridge, hierarchical-words, linear-svc-titles, fasttext]
    notes:
      - The methods with embeddings also read the shop and the price, which a fine-tuned transformer
        could not. Their encoder is the multilingual one, since the receipts are French.
      - *distinct
      - *one-fold
  text-curve:
    <<: *text
    title: From a code book alone to all coded rows
    section: curve
    datasets: [soc-whole]
    methods:
      [hierarchical, hierarchical-600, hierarchical-200, hierarchical-0,
       kernel-ridge, kernel-ridge-600, kernel-ridge-200, kernel-ridge-0]
    notes: [*one-fold]

methods:
  hierarchical-words:
    <<: &plus
      make: coverleaf.KernelLogisticCV
      params:
        {kernel: linear, intercept_variance: 0.01, variances: level, calibrate: true, variance: auto,
         max_variance: 300, min_gain: 0.2, held_out_rows: 3000, tol: 0.001}
    title: Hierarchical, words
    inputs: &lexical [words, titles]
  hierarchical-0: {<<: *plus, title: "Hierarchical, 0 rows", rows: 0}
  hierarchical-200: {<<: *plus, title: "Hierarchical, 200 rows", rows: 200}
  hierarchical-600: {<<: *plus, title: "Hierarchical, 600 rows", rows: 600}

  linear-svc-titles:
    role: linear-svc
    title: LinearSVC, words
    make: &tuned coverleaf.bench.peers.text.TunedPeer
    params: {peer: linear-svc}
    inputs: *lexical
    notes:
      - &fair The grid of C grows until the choice is not at its edge. Labels come from the C of best
        held-out accuracy. Probabilities come from the C of least held-out log loss, under our
        calibrator, fitted on the same folds.
  hiclass-titles:
    role: hiclass
    title: hiclass, words
    make: *tuned
    params: {peer: hiclass}
    inputs: *lexical
    notes: [*fair]
    needs: hiclass
    absent: &no-hiclass hiclass is not installed. Install Coverleaf with its peers extra to add that row.

  tuned:
    <<: *plus
    title: Hierarchical, tuned
    tune: true
    needs: sentence_transformers
    absent: &no-torch torch is not installed. Install Coverleaf with its encoders extra to add that row.
  fine-tuned:
    title: Fine-tuned softmax
    make: coverleaf.bench.peers.raw_text.FineTunedPeer
    raw: text
    tune: true
    needs: sentence_transformers
    absent: *no-torch
    notes:
      - Every layer is tuned, by the same code and for as many steps as ours. It is calibrated on the
        first fold, and then learns that fold's rows too. That stage is longer than ours, since its
        head is the more accurate for it, and so its confidence runs higher.
  fasttext:
    title: fastText
    make: coverleaf.bench.peers.raw_text.FastTextPeer
    raw: text
    needs: fasttext
    absent: fastText is not installed. Install Coverleaf with its fasttext extra to add that row.
    notes:
      - &first-fold It is set and calibrated on the first fold.
      - It runs on ten threads, the fewest that initialise all its weights. They race, so two runs
        differ by a few tenths of a point, and by more if they choose other settings.
  kernel-ridge: &ridge
    title: Kernel ridge
    make: coverleaf.bench.peers.ridge.KernelRidgePeer
    notes: [It reads the words and their frozen meaning., *first-fold]
  kernel-ridge-0: {<<: *ridge, title: "Kernel ridge, 0 rows", rows: 0, notes: []}
  kernel-ridge-200: {<<: *ridge, title: "Kernel ridge, 200 rows", rows: 200, notes: []}
  kernel-ridge-600: {<<: *ridge, title: "Kernel ridge, 600 rows", rows: 600, notes: []}

  # Plain grid searches, for `coverleaf compare --methods`.
  logistic:
    title: LogisticRegression
    make: sklearn.linear_model.LogisticRegression
    params: {solver: saga, tol: 0.01, max_iter: 200}
    grid: {C: [3, 10, 30, 300, 3000], fit_intercept: [true, false]}
    notes: ["It is tuned for accuracy. Another C may give it a better log loss."]
  hiclass:
    make: coverleaf.bench.peers.text.HiclassPeer
    grid: {C: [3, 10, 30, 300, 3000]}
    needs: hiclass
    absent: *no-hiclass

datasets:
  soc-whole:
    role: soc
    title: UK job titles
    path: examples:soc.csv
    target: code
    text: title
    code_book: examples:soc-names.csv
    embeddings: true
    split: {distinct: true}
    credit: SOC 2010 coding index, Office for National Statistics (Open Government Licence)
  us-soc-whole:
    role: us-soc
    title: US job titles
    path: codes/us-soc-titles.xlsx
    target: 2018 SOC Code
    text: 2018 SOC Direct Match Title
    code_book: codes/us-soc-book.xlsx
    embeddings: true
    split: {distinct: true}
    credit: SOC 2018 direct match titles and structure, US Bureau of Labor Statistics (public domain)
  uk-sic-sample:
    <<: &uk-sic
      role: uk-sic
      title: UK business activities
      path: codes/uk-sic-index.xlsx
      sheet: Alphabetical Index
      header: 3
      target: UK SIC 2007
      text: Activity
      code_book: codes/uk-sic-book.xlsx
      book_sheet: reworked structure
      inner_codes: own
      credit: SIC 2007 index and structure, Office for National Statistics (Open Government Licence)
    embeddings: true
    split: {distinct: true, keep: 10000, keep_test: 3000}
  uk-sic-words: {<<: *uk-sic, features: words, split: {distinct: true}}
  receipts-whole:
    role: receipts
    title: French receipts
    path: codes/receipts.csv
    target: Code coicop
    text: product
    with: [shop_maj, Montant de la dépense]
    missing: [ILLISIBLE, 0.240KG X 17.45 à 4.19/KG]
    code_book: codes/receipts-book.csv
    inner_codes: own
    language: french
    embeddings: true
    split: {distinct: true}
    credit: Lines of till receipts, coded to COICOP at Insee, from its repository codif-coicop-bdf (MIT licence)
  osha-text:
    role: osha
    title: OSHA injury reports
    path: osha/severeinjury.csv.zip
    encoding: cp1252
    target: Event
    text: Final Narrative
    order: EventDate
    code_book: codes/oiics-book.xlsx
    book_sheet: Event
    embeddings: true
    split: {distinct: true, train: 9858, keep: 3000, keep_test: 2000}
    credit: Severe injury reports, coded by staff of the US Occupational Safety and Health
      Administration; OIICS 2.01, Bureau of Labor Statistics (both public domain)
    notes: [Reports of 2015 train and later ones test. Every method reads the narrative alone.]
  kldb:
    title: German job titles
    reader: coverleaf.bench.data.corpora.read_kldb
    files: [codes/kldb-titles.xlsx]
    language: german
    embeddings: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    split: {distinct: true, keep: 4000, keep_test: 2000}
    credit: Job titles of January 2019, coded to KldB 2010, Germany's Federal Employment Agency (no stated licence)
  inpi:
    title: Brazilian patent titles
    reader: coverleaf.bench.data.inpi.read_inpi
    files:
      [inpi/Patente_2670_08032022.xml, inpi/Patente_2676_19042022.xml, inpi/Patente_2677_26042022.xml,
       inpi/Patente_2691_02082022.xml, inpi/Patente_2702_18102022.xml, inpi/Patente_2704_01112022.xml,
       inpi/Patente_2707_22112022.xml]
    options: {train: 4}
    language: portuguese
    embeddings: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    split: {distinct: true}
    credit: Patent gazettes of 2022, classified by the examiners and applicants of INPI, Brazil (no stated licence)
  banking77:
    <<: &intents {reader: coverleaf.bench.data.corpora.read_intents, embeddings: true}
    title: BANKING77
    files:
      [intents/BANKING77/train_10/seq.in, intents/BANKING77/train_10/label,
       intents/BANKING77/test/seq.in, intents/BANKING77/test/label]
    published: BANKING77
    credit: Requests to a bank, from Casanueva et al. (2020), PolyAI (CC BY 4.0)
  clinc150:
    <<: *intents
    title: CLINC150
    files:
      [intents/CLINC150/train_10/seq.in, intents/CLINC150/train_10/label,
       intents/CLINC150/test/seq.in, intents/CLINC150/test/label,
       intents/domains.json]
    published: CLINC150
    credit: Requests to an assistant in ten domains, from Larson et al. (2019) (CC BY 3.0)
  hwu64:
    <<: *intents
    title: HWU64
    files:
      [intents/HWU64/train_10/seq.in, intents/HWU64/train_10/label,
       intents/HWU64/test/seq.in, intents/HWU64/test/label]
    options: {separator: _}
    published: HWU64
    credit: Requests to a home robot, from Liu et al. (2019) (CC BY 4.0)
