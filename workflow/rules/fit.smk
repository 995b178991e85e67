rule compile:
    output:
        directory(paths.COMPILED),
    log:
        paths.log("compile", "{learner}-{key}"),
    params:
        python=python,
        spec=lambda wildcards: json.dumps(wildcards.learner),
    threads: 1
    priority: 1
    resources:
        mem_mb=2000,
        runtime=15,
    message:
        "Compiling the {wildcards.learner} learners"
    shell:
        step("compile {output:q}")


rule fit:
    input:
        lambda wildcards: fit_inputs(fit_job(wildcards)),
    output:
        paths.RECORD,
    log:
        paths.record_log(paths.RECORD),
    threads: lambda wildcards: needs.fit_threads(fit_job(wildcards), workflow.cores)
    resources:
        mem_mb=lambda wildcards, input: needs.fit_mb(fit_job(wildcards)),
        runtime=lambda wildcards, input: needs.fit_minutes(fit_job(wildcards)),
    message:
        "Fitting {wildcards.method} on {wildcards.dataset}"
    run:
        supervise(fit_job(wildcards), threads, log[0])
