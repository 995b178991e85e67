# coverleaf run SUITE --profile slurm. Each rule declares its own threads, memory and run time.
executor: slurm
jobs: 50
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
# Name your account and partition here, or after `--` on the command line:
# default-resources: [slurm_account=my-lab, slurm_partition=short]
