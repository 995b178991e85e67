# Coding text, beyond the papers. Merged into config.yaml.

experiments:
  text:
    title: Coding text into a taxonomy
    section: text
    datasets: [osha, dmoz, soc, wipo-d]
    methods: [F1, H1, H1-plus, linear-svc, logistic, hiclass]
    folds: 3
    coding: true

methods:
  H1-plus:
    title: H1 with our additions
    make: coverleaf.KernelLogisticCV
    params: {kernel: linear, variance: 5, intercept_variance: 0.01, variances: level, calibrate: true}
  logistic:
    title: LogisticRegression
    make: sklearn.linear_model.LogisticRegression
    params: {solver: saga, tol: 0.01, max_iter: 200}
    grid: {C: [3, 10, 30, 300, 3000], fit_intercept: [true, false]}
    notes: ["It is tuned for accuracy, as all peers are. Another C may give it a better log loss."]
  hiclass:
    make: coverleaf.bench.text_peers.HiclassPeer
    grid: {C: [3, 10, 30, 300, 3000]}
    needs: hiclass
    absent: hiclass is not installed. Install Coverleaf with its peers extra to add that row.

datasets:
  uk-sic: &uk-sic
    title: Business activities, coded to UK SIC 2007
    path: codes/uk-sic-index.xlsx
    sheet: Alphabetical Index
    header: 3
    target: UK SIC 2007
    text: Activity
    code_book: codes/uk-sic-book.xlsx
    book_sheet: reworked structure
    split: {distinct: true}
    credit: SIC 2007 index and structure, Office for National Statistics (Open Government Licence)
  us-soc: &us-soc
    title: Job titles, coded to US SOC 2018
    path: codes/us-soc-titles.xlsx
    target: 2018 SOC Code
    text: 2018 SOC Direct Match Title
    code_book: codes/us-soc-book.xlsx
    split: {distinct: true}
    credit: SOC 2018 direct match titles and structure, US Bureau of Labor Statistics (public domain)
  receipts: &receipts
    title: Lines of French till receipts, coded to COICOP
    path: codes/receipts.csv
    target: Code coicop
    text: product
    with: [shop_maj, Montant de la dépense]
    missing: [ILLISIBLE, 0.240KG X 17.45 à 4.19/KG]
    code_book: codes/receipts-book.csv
    language: french
    split: {distinct: true}
    credit: Receipts coded at Insee, from its repository codif-coicop-bdf (MIT licence)
  cbo: &cbo
    title: Brazilian job titles, coded to CBO
    path: codes/cbo.csv
    target: codigo
    text: termo
    taxonomy: prefixes
    language: portuguese
    split: {distinct: true}
    credit: Classificação Brasileira de Ocupações, Brazil's labour ministry (public domain)

downloads:
  codes/uk-sic-index.xlsx:
    sha256: dcd36353d6e359550f88f9070557a974e8a020998fbf75b55b02d38e49912eac
    urls:
      - https://raw.githubusercontent.com/ONSdigital/sic-classification-utils/65e068dab062ddf8eda14e1cfa679c80f28cf60a/src/industrial_classification_utils/data/sic_index/uksic2007indexeswithaddendumdecember2022.xlsx
  codes/uk-sic-book.xlsx:
    sha256: f5090c89938b1f24f7b1498530bc99f520abf4198a3af3f3655814c094cc0944
    urls:
      - https://raw.githubusercontent.com/ONSdigital/sic-classification-utils/65e068dab062ddf8eda14e1cfa679c80f28cf60a/src/industrial_classification_utils/data/sic_index/publisheduksicsummaryofstructureworksheet.xlsx
  codes/us-soc-titles.xlsx:
    sha256: 921554e04f33438755c2e524fd23fbcf340512efbd9dac57ef490ba0f72d1dd8
    urls:
      - https://raw.githubusercontent.com/danfromstl/SOC_2026_classExpansion/6a939baf635c2ad38eb05e45e5f47a061d57fcb0/sourceDocs/soc_2018_direct_match_title_file.xlsx
  codes/us-soc-book.xlsx:
    sha256: ade08af40923266f3a854842e888ca3e93c15b26a147c20a2b12a61f4c4f4077
    urls:
      - https://raw.githubusercontent.com/zapplecat/vinlander/11761830842305cdedbba7dfd50ae1afb55fa2d8/data/soc_structure_2018.xlsx
  codes/receipts.csv:
    sha256: 6cbc293754ec4948bf01ffed48c03e096f7dd854faafec627ee0106ee03163c5
    urls:
      - https://raw.githubusercontent.com/InseeFrLab/codif-coicop-bdf/f4003be1e95ade3fbb4b4f578a500eb7c7952806/coicop-bdf-classifier/data/annotated/tickets_application.csv
  codes/receipts-book.csv:
    sha256: fb52b022f4bf9b37580c91d23b8f76d5dd52cfc1319587c76b43eceb872fdd29
    urls:
      - https://raw.githubusercontent.com/InseeFrLab/codif-coicop-bdf/f4003be1e95ade3fbb4b4f578a500eb7c7952806/coicop-bdf-classifier/data/coicop_et_codes_techniques.csv
  codes/cbo.csv:
    sha256: 65ad95ccde9682309c51704fd4176dcef6f7fc8ad61a198fee3b9b0bad3bbfd4
    urls:
      - https://raw.githubusercontent.com/datasets-br/cbo/92c3bbbf1dbb201530b7058b24f755303a437757/data/lista.csv
  codes/oiics-book.xlsx:
    sha256: 96fc28f7138ad8d7e6699569f8d7f04c80b64270034d02a7341884667b8e19b6
    urls:
      - https://raw.githubusercontent.com/NevinGinson/hse-osha-injury-analytics/78b2ff64adff26413809c16aeed2450372930cd0/data/oiics_201_code_list.xlsx
