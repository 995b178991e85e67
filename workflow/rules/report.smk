rule gather:
    input:
        lambda wildcards: gather_inputs(plan.gather(wildcards.suite)),
    output:
        [paths.GATHERED + file for file in ("/run.json", "/results.csv", "/rows.csv.gz")],
    log:
        paths.log("gather", "{suite}"),
    params:
        spec=lambda wildcards: plan.gather(wildcards.suite).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 4 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb / 20),
    message:
        "Scoring the {wildcards.suite} suite"
    shell:
        STEP + "gather" + ALSO_TO_LOG


rule report:
    input:
        rules.gather.output,
    output:
        [paths.REPORT + file for file in ("/index.html", "/README.md", "/results.csv")],
    log:
        paths.log("report", "{suite}"),
    params:
        source=paths.GATHERED,
        target=paths.REPORT,
        wider=wider_results,
        code=lambda wildcards: fingerprint.folders(
            fingerprint.PACKAGE / "bench/report",
            fingerprint.PACKAGE / "pages",
            SHIPPED / "data/published"
        ),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 100 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb),
    message:
        "Writing {params.target}/index.html"
    shell:
        "{PYTHON} -m coverleaf.bench.report {params.source:q} {params.target:q}" + ALSO_TO_LOG


rule check:
    input:
        paths.REPORT + "/index.html",
        lambda wildcards: plan.gather(wildcards.suite).records,
    output:
        paths.CHECKED,
    log:
        paths.log("check", "{suite}"),
    params:
        spec=lambda wildcards: plan.gather(wildcards.suite).to_json(),
    localrule: True
    message:
        "Checking that no job of the {wildcards.suite} suite failed"
    shell:
        STEP + "check" + ALSO_TO_LOG
