rule download:
    output:
        "data/downloads/{name}",
    params:
        spec=lambda wildcards: json.dumps({"name": wildcards.name, **plan.downloads[wildcards.name]}),
    # A cluster's nodes often have no network.
    localrule: True
    message:
        "Downloading {wildcards.name}"
    shell:
        STEP + "download {output:q} {MIRROR}"


rule prepare:
    input:
        lambda wildcards: [ancient(file) for file in prepare_job(wildcards).inputs],
    output:
        splits="results/prepared/{dataset}/{key}.joblib",
        description="results/prepared/{dataset}/{key}.json",
    params:
        spec=lambda wildcards: json.dumps(prepare_job(wildcards).spec),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: needs.prepare_mb(prepare_job(wildcards)),
        runtime=lambda wildcards, input: needs.prepare_minutes(prepare_job(wildcards)),
    message:
        "Preparing {wildcards.dataset}"
    shell:
        STEP + "prepare {output.splits:q}"
