# Snakemake reads this on every run.
scheduler: greedy
keep-going: true
# Every result is written whole or not at all, so a killed run needs no unlocking or cleaning.
nolock: true
rerun-incomplete: true
# A fit starts its own process, so Snakemake need not start one for it.
force-use-threads: true
# All but the source cache, which Snakemake would keep in a home that may be read-only.
shared-fs-usage: [input-output, persistence, software-deployment, sources, storage-local-copies]
quiet: [host, reason]
