# snakemake --cores all [SUITE] [--config mirror=DIR only=DATASET[/METHOD]]
# The config is config.yaml, then config/*.yaml, then the folder's coverleaf.yaml. There is no
# `configfile:` line, since a module would not see it. docs/running.md shows the use as a module.


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        suite_files("quick"),


for suite in plan.config["suites"]:

    rule:
        name:
            suite
        localrule: True
        input:
            suite_files(suite),
