rule download:
    # A receipt, and not the file, so that a failed download is a gap in the report and not its end.
    output:
        temp(paths.FETCHED),
    log:
        paths.log("download", "{name}"),
    params:
        spec=lambda wildcards: plan.downloads[wildcards.name].to_json(),
    # A cluster's nodes often have no network.
    localrule: True
    message:
        "Fetching {wildcards.name}"
    shell:
        STEP + "download {MIRROR}" + ALSO_TO_LOG


rule fetch_encoder:
    output:
        temp(paths.ENCODER),
    log:
        paths.log("encoder", "{key}"),
    params:
        spec=lambda wildcards: encoder_job(wildcards).to_json(),
    localrule: True
    message:
        "Fetching an encoder"
    shell:
        STEP + "encoder" + ALSO_TO_LOG


rule embed_texts:
    input:
        lambda wildcards: fetched(embed_job(wildcards)),
        lambda wildcards: unchanging(embed_job(wildcards).encoder.receipt),
    output:
        paths.EMBEDDED,
    log:
        paths.log("embed", "{key}"),
    params:
        spec=lambda wildcards: embed_job(wildcards).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: 2000 + needs.prepare_mb(embed_job(wildcards)),
        runtime=lambda wildcards, input: needs.embed_minutes(embed_job(wildcards)),
    message:
        "Embedding texts"
    shell:
        "export HF_HUB_OFFLINE=1; " + STEP + "embed" + TO_LOG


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
        spec=lambda wildcards: prepare_job(wildcards).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: needs.prepare_mb(prepare_job(wildcards)),
        runtime=lambda wildcards, input: needs.prepare_minutes(prepare_job(wildcards)),
    message:
        "Preparing {wildcards.dataset}"
    shell:
        STEP + "prepare" + TO_LOG
