rule download:
    output:
        update(paths.DOWNLOAD),
    log:
        paths.log("download", "{name}"),
    params:
        python=python,
        spec=download_spec,
        mirror=mirror,
    # A cluster's nodes often have no network.
    localrule: True
    message:
        "Fetching {wildcards.name}"
    shell:
        step("download {params.mirror:q}")


# The same download, for the jobs that read the file. It leaves a receipt even if it fails, so that
# one missing data set is a gap in the report and not its end.
rule try_download:
    output:
        temp(paths.FETCHED),
    log:
        paths.log("download", "{name}"),
    params:
        python=python,
        spec=download_spec,
        mirror=mirror,
        retry=retry(paths.FETCHED, paths.DOWNLOAD),
    localrule: True
    message:
        "Fetching {wildcards.name}"
    shell:
        step("try_download {params.mirror:q}")


rule fetch_encoder:
    output:
        temp(paths.ENCODER),
    log:
        paths.log("encoder", "{key}"),
    params:
        python=python,
        spec=lambda wildcards: encoder_job(wildcards).to_json(),
        retry=retry(paths.ENCODER),
    localrule: True
    message:
        "Fetching an encoder"
    shell:
        step("encoder")


rule embed_texts:
    input:
        lambda wildcards: fetched(embed_job(wildcards)),
        lambda wildcards: embed_job(wildcards).encoder.receipt,
    output:
        paths.EMBEDDED,
    log:
        paths.log("embed", "{key}"),
    params:
        python=python,
        spec=lambda wildcards: embed_job(wildcards).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: 2000 + needs.prepare_mb(embed_job(wildcards)),
        runtime=lambda wildcards, input: needs.embed_minutes(embed_job(wildcards)),
    message:
        "Embedding texts"
    shell:
        step("embed", show=False, variables="HF_HUB_OFFLINE=1")


rule prepare:
    input:
        lambda wildcards: fetched(prepare_job(wildcards)),
        lambda wildcards: unchanging(prepare_job(wildcards).embedded),
    output:
        paths.PREPARED,
        paths.description(paths.PREPARED),
    log:
        paths.log("prepare", "{dataset}/{key}"),
    params:
        python=python,
        spec=lambda wildcards: prepare_job(wildcards).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: needs.prepare_mb(prepare_job(wildcards)),
        runtime=lambda wildcards, input: needs.prepare_minutes(prepare_job(wildcards)),
    message:
        "Preparing {wildcards.dataset}"
    shell:
        step("prepare", show=False)
