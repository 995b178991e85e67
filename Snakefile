# snakemake --cores all [SUITE] [--config mirror=DIR only=DATASET[/METHOD]]
include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        suite_files("quick"),
    message:
        f"The report is {report_page('quick')}"


for suite in plan.config["suites"]:

    rule:
        name:
            suite
        localrule: True
        input:
            suite_files(suite),
        message:
            f"The report is {report_page(suite)}"
