rule compile:
    output:
        directory("results/compiled/{learner}-{key}"),
    params:
        spec=lambda wildcards: json.dumps({"learner": wildcards.learner}),
    threads: 1
    priority: 1
    resources:
        mem_mb=2000,
        runtime=15,
    message:
        "Compiling the {wildcards.learner} learners"
    shell:
        STEP + "compile {output:q}"


rule fit:
    input:
        lambda wildcards: [ancient(file) for file in fit_job(wildcards).inputs],
    output:
        "results/records/{dataset}/{method}/{key}.npz",
    log:
        "results/records/{dataset}/{method}/{key}.log",
    params:
        spec=lambda wildcards: json.dumps(fit_job(wildcards).spec),
    threads: lambda wildcards: needs.fit_threads(fit_job(wildcards), workflow.cores)
    resources:
        mem_mb=lambda wildcards, input: needs.fit_mb(fit_job(wildcards)),
        runtime=lambda wildcards, input: needs.fit_minutes(fit_job(wildcards)),
    message:
        "Fitting {wildcards.method} on {wildcards.dataset}"
    shell:
        STEP + "fit {output:q} > {log:q} 2>&1"
