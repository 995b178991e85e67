# Snakemake reads this on every run.
scheduler: greedy
keep-going: true
# Every result is written whole or not at all, so a killed run needs no unlocking or cleaning.
nolock: true
rerun-incomplete: true
quiet: [host, reason]
