rule gather:
    input:
        lambda wildcards: plan.gather(wildcards.suite).inputs,
    output:
        run="results/gathered/{suite}/run.json",
        results="results/gathered/{suite}/results.csv",
        rows="results/gathered/{suite}/rows.csv.gz",
    params:
        spec=lambda wildcards: json.dumps(plan.gather(wildcards.suite).spec),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 4 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb / 20),
    message:
        "Scoring the {wildcards.suite} suite"
    shell:
        STEP + "gather {output.run:q}"


rule report:
    input:
        rules.gather.output,
    output:
        "reports/{suite}/index.html",
        "reports/{suite}/README.md",
        "reports/{suite}/results.csv",
    params:
        code=lambda wildcards: fingerprint.folders(
            fingerprint.PACKAGE / "report", SHIPPED / "data/published"
        ),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 100 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb),
    message:
        "Writing reports/{wildcards.suite}/index.html"
    shell:
        "{PYTHON} -m coverleaf.report results/gathered/{wildcards.suite:q} reports/{wildcards.suite:q}"


rule check:
    input:
        "reports/{suite}/index.html",
        lambda wildcards: records(wildcards.suite),
    output:
        "results/checked/{suite}",
    params:
        spec=lambda wildcards: json.dumps({"records": records(wildcards.suite)}),
    localrule: True
    message:
        "Checking that no job of the {wildcards.suite} suite failed"
    shell:
        STEP + "check {output:q}"
