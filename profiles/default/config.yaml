# Snakemake reads this on every run.
scheduler: greedy
keep-going: true
# Every result is written whole or not at all, so a killed run needs no unlocking or cleaning.
nolock: true
rerun-incomplete: true
# A fit starts its own process, so Snakemake need not start one for it.
force-use-threads: true
quiet: [host, reason]
