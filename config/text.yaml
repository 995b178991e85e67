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
