# The papers' claims, and when each holds. README.md explains the keys; the margins are ours.

- paper: Set Covering Machine (2005)
  subject: UCI tables
  section: covering
  suite: generalise
  wider: [machines]
  data: other tables
  caveat: The paper does not list its split, and our copy lacks SCM-PB's errors and margins.
  claims:
    - text: SCM-PB gives up sparsity
      place: Table 1
      contrast: balls, scm-pb − scm,
      first: [scm-pb, balls]
      second: [[scm, balls]]
      above: 0
    - text: SCM-PB gains a margin
      place: Table 1
      contrast: the fitted margin, scm-pb ÷ scm,
      first: [scm-pb, fitted_margin]
      second: [[scm, fitted_margin]]
      ratio: true
      above: 1
    - text: SCM is far sparser than the SVM
      place: Table 1
      contrast: scm's balls ÷ svm's support vectors
      first: [scm, balls]
      second: [[svm, support_vectors]]
      ratio: true
      below: 0.25
      each: true
    - &as-accurate
      text: SCM is about as accurate as the SVM
      place: Table 1
      part: all tables
      reading: true
      contrast: test error (%), scm − svm,
      first: [scm, error]
      second: [[svm, error]]
      above: -2
      below: 2
    - {<<: *as-accurate, part: without bupa and glass, without: [bupa, glass]}
    - text: SCM-PB is at least as accurate as SCM
      place: Table 1
      reading: true
      contrast: test error (%), scm-pb − scm,
      first: [scm-pb, error]
      second: [[scm, error]]
      below: 1

- paper: &seeger Kernel logistic regression (2006)
  subject: satimage
  section: satimage
  suite: generalise
  wider: [kernels, kernels-large]
  data: other tables
  claims:
    - text: A kernel per class beats a shared one
      place: Section 6.2
      contrast: test error (%), mc-sep − mc-tied,
      first: [mc-sep, error]
      second: [[mc-tied, error]]
      relative: true
      below: 0
    - text: mc-sep and 1rest err about equally
      place: Section 6.2
      contrast: test error (%), mc-sep − 1rest,
      first: [mc-sep, error]
      second: [[1rest, error]]
      above: -0.5
      below: 0.5
    - text: mc-sep ranks its confidence better than 1rest
      place: Section 6.2
      contrast: mean error (%) with 2.5% to 25% rejected, mc-sep − 1rest,
      first: [mc-sep, reject_error]
      relative: true
      second: [[1rest, reject_error]]
      below: 0
    - text: Learned kernels match a tuned SVM
      place: Section 6.2
      contrast: test error (%), mc-sep − svm,
      first: [mc-sep, error]
      second: [[svm, error]]
      below: 0.5

- paper: *seeger
  subject: patents
  section: hierarchy
  suite: generalise
  wider: [corpora]
  data: other corpora
  beyond: Its abstract claims state-of-the-art results in a tenth of the time of earlier work. That
    rival cannot be rerun, so we can only set H1 against today's tuned peers, below.
  caveat: The paper's patents need registration. Unless they are given, stand-ins carry these verdicts.
  claims:
    - text: &helps The hierarchy makes mistakes milder
      place: Table 1
      part: taxo loss
      contrast: taxo loss, H1 − F1,
      first: [H1, taxo]
      relative: true
      second: [[F1, taxo]]
      below: 0
    - text: *helps
      place: Table 1
      part: parent accuracy
      contrast: parent accuracy (%), H1 − F1,
      first: [H1, pacc]
      second: [[F1, pacc]]
      above: 0
    - text: &hardly Flat and hierarchical models find the right leaf about as well
      place: Table 1
      part: accuracy
      contrast: accuracy (%), H1 − F1,
      first: [H1, accuracy]
      second: [[F1, accuracy]]
      above: -2
      below: 2
    - text: *hardly
      place: Table 1
      part: precision
      contrast: prec (%), H1 − F1,
      first: [H1, prec]
      second: [[F1, prec]]
      above: -2
      below: 2
    - text: More variances bring nothing on text
      place: Table 1
      contrast: accuracy (%), H2 − H1,
      first: [H2, accuracy]
      second: [[H1, accuracy]]
      above: -1
      below: 1
    - text: &learned Learned variances beat v = 1
      place: WIPO experiment
      part: accuracy
      contrast: accuracy (%), H1 − H1-v1,
      first: [H1, accuracy]
      second: [[H1-v1, accuracy]]
      above: 0
    - text: *learned
      place: WIPO experiment
      part: precision
      contrast: prec (%), H1 − H1-v1,
      first: [H1, prec]
      second: [[H1-v1, prec]]
      above: 0
    - text: *learned
      place: WIPO experiment
      part: taxo loss
      contrast: taxo loss, H1 − H1-v1,
      first: [H1, taxo]
      relative: true
      second: [[H1-v1, taxo]]
      below: 0
    - text: *learned
      place: WIPO experiment
      part: parent accuracy
      contrast: parent accuracy (%), H1 − H1-v1,
      first: [H1, pacc]
      second: [[H1-v1, pacc]]
      above: 0
    - text: Least expected loss beats the top leaf in taxo loss
      place: Table 1
      contrast: H1's taxo loss, own rule − top leaf,
      first: [H1, taxo]
      relative: true
      second: [[H1, taxo_argmax]]
      below: 0
    - &as-good
      text: &tenth H1 beats today's peers in a tenth of their time
      place: Abstract
      reading: true
      settings: The paper's settings
      part: taxo loss
      contrast: taxo loss, H1 − the best tuned peer,
      first: [H1, taxo]
      relative: true
      second: [[linear-svc, taxo], [logistic, taxo], [logistic, taxo_argmax]]
      below: 0
    - &as-quick
      text: *tenth
      place: Abstract
      reading: true
      settings: The paper's settings
      part: time
      contrast: CPU time with all tuning, H1 ÷ the fastest tuned peer,
      first: [H1, fit_cpu_seconds]
      second: [[linear-svc, fit_cpu_seconds], [logistic, fit_cpu_seconds]]
      ratio: true
      below: 0.1
    - <<: *as-good
      text: &tenth-ours At our settings, H1 beats today's peers in a tenth of their time
      settings: Our settings
      contrast: taxo loss, H1-ours − the best tuned peer,
      first: [H1-ours, taxo]
    - <<: *as-quick
      text: *tenth-ours
      settings: Our settings
      contrast: CPU time with all tuning, H1-ours ÷ the fastest tuned peer,
      first: [H1-ours, fit_cpu_seconds]
    - text: Least expected loss beats the top leaf in parent accuracy
      place: Table 1
      reading: true
      contrast: H1's parent accuracy (%), own rule − top leaf,
      first: [H1, pacc]
      second: [[H1, pacc_argmax]]
      above: 0
    - text: The hierarchy takes less than twice the time
      place: Table 2
      reading: true
      contrast: final fit's time, H1 ÷ F1,
      first: [H1, final_fit_seconds]
      second: [[F1, final_fit_seconds]]
      ratio: true
      below: 2
