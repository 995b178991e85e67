# Rules and their guarantees, beyond the papers. Merged into config.yaml.

suites:
  guarantees: [guarantees, guarantees-large, simulation]

experiments:
  guarantees: &guarantees
    title: Guarantees and accuracy of covering machines
    section: guarantees
    datasets: [breastw, bupa, credit, glass, heart, haberman, usvotes]
    methods: [svm, scm, scm-pb, scm-bound, scm-pb-bound, scm-tight, scm-holdout, scm-plus]
    # Seeds under 200 served to build the methods and the tests.
    first_seed: 200
    repeats: 20
    repeats_of: {svm: 10}
    notes:
      - &independent The bounds assume independently drawn rows, which stratified splits only approximate.
      - To save time, the SVM runs on ten of the twenty splits.
  guarantees-large:
    <<: *guarantees
    title: Covering machines on larger tables
    datasets: [spambase, magic]
    methods: [boosting, scm, scm-pb, scm-bound, scm-pb-bound, scm-tight, scm-holdout, scm-plus]
    repeats: 2
    repeats_of: {scm-plus: 1}
    notes: [*independent, "To save time, scm-plus runs on one of the two splits."]
  simulation:
    title: How often each guarantee fails
    section: simulation
    methods: [bound-simulation, pipeline-simulation, rare-simulation, copies-simulation,
              checked-rows-simulation]
    notes:
      - A line that ends in /classes is for the bounds of all classes at once, and fails if any of them
        does. Its mean bound and risk are those of the rarest class.
      - Copied rows are not independent draws, so a bound must there be void, or allow for them. In "a
        few copies", 4% of the rows are entered twice.
      - A threshold is asked for a quarter fewer errors than the model makes on all rows. Counts rest
        on three rows in ten, and each trial judges the interval of one code.

methods:
  rules: &rules {title: Rule by folds, make: coverleaf.RuleMachineCV, raw: true}
  rules-bound: {<<: *rules, title: Rule by bound, params: {select_by: bound}}
  rules-holdout: {<<: *rules, title: Rule with hold-out, params: {holdout: 0.5}}
  scm-bound:
    title: SCM by bound
    make: coverleaf.SetCoveringMachineCV
    params: {select_by: bound, radius: row}
  scm-pb-bound:
    title: SCM-PB by the paper's bound
    make: coverleaf.PacBayesSCMCV
    params: {select_by: bound, bound: paper}
  scm-tight:
    title: SCM by the prior bound
    make: coverleaf.SetCoveringMachineCV
    params: {select_by: bound, holdout: 0.7, max_features: &subsets [1, 2, 4, 8, 16, null]}
    notes: &developed
      - Our additions were developed on the training rows of the first splits of the seven small
        sets, and on five other sets. Those rows are test rows of other splits.
  scm-holdout: {title: SCM with a hold-out, make: coverleaf.SetCoveringMachineCV, params: {holdout: 0.5}}
  scm-plus:
    title: SCM-PB with our additions
    make: coverleaf.PacBayesSCMCV
    params: {max_balls: 10, max_features: *subsets, smooth: true}
    notes: *developed
  boosting: {title: Gradient boosting, peer: true, make: sklearn.ensemble.HistGradientBoostingClassifier}
  bound-simulation: {study: coverleaf.bench.studies.bounds.simulate, params: {trials: 500, seed: 200}}
  pipeline-simulation:
    study: &pipeline coverleaf.bench.studies.bounds.simulate_pipeline
    params:
      trials: 100
      seed: 200
      distributions: [rare levels, telling gaps, three classes, gaps in two columns]
  rare-simulation: {study: *pipeline, params: {trials: 100, seed: 200, distributions: [rare class]}}
  copies-simulation:
    study: *pipeline
    params:
      trials: 20
      seed: 200
      distributions: [each row three times, uneven copies, a few copies, one class copied, categories twice]
  checked-rows-simulation:
    study: coverleaf.bench.studies.checked_rows.simulate
    params: {trials: 200, seed: 200}
  bound-simulation-tiny: {study: coverleaf.bench.studies.bounds.simulate, params: {trials: 5}}
