rule gather:
    input:
        lambda wildcards: gather_inputs(plan.gather(wildcards.suite)),
    output:
        [f"{paths.GATHERED}/{file}" for file in paths.GATHERED_FILES],
    log:
        paths.log("gather", "{suite}"),
    params:
        python=python,
        spec=lambda wildcards: plan.gather(wildcards.suite).to_json(),
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 4 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb / 20),
    message:
        "Scoring the {wildcards.suite} suite"
    shell:
        step("gather")


# Which figures and tables a report has depends on the results. So one job makes them all, and the
# next rules put each in its place, as an output of its own.
checkpoint compose_report:
    input:
        gathered=rules.gather.output,
        references=references,
    output:
        directory(paths.COMPOSED),
    log:
        paths.log("compose_report", "{suite}"),
    params:
        python=python,
        gathered=lambda wildcards, input: Path(input.gathered[0]).parent,
        code=report_code,
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(2000 + 100 * input.size_mb),
        runtime=lambda wildcards, input: int(10 + input.size_mb),
    message:
        "Composing the report of the {wildcards.suite} suite"
    shell:
        logged("{params.python:q} -P -m coverleaf.report {params.gathered:q} {output:q}")


rule copy_figure:
    input:
        paths.COMPOSED,
    output:
        png=report(
            f"{paths.FIGURE}.png",
            caption="../report/caption.rst",
            category="{suite}",
            subcategory="Figures",
            labels={"figure": "{stem}"},
        ),
        pdf=f"{paths.FIGURE}.pdf",
    log:
        paths.log("copy_figure", "{suite}/{stem}"),
    params:
        caption=caption("figures"),
        folder=subpath(output.png, parent=True),
    localrule: True
    message:
        "Writing {output}"
    shell:
        logged("cp {input:q}/figures/{wildcards.stem:q}.{{png,pdf}} {params.folder:q}")


rule copy_table:
    input:
        paths.COMPOSED,
    output:
        csv=report(
            f"{paths.TABLE}.csv",
            caption="../report/caption.rst",
            category="{suite}",
            subcategory="Tables",
            labels={"table": "{stem}"},
        ),
        tex=f"{paths.TABLE}.tex",
    log:
        paths.log("copy_table", "{suite}/{stem}"),
    params:
        caption=caption("tables"),
        folder=subpath(output.csv, parent=True),
    localrule: True
    message:
        "Writing {output}"
    shell:
        logged("cp {input:q}/tables/{wildcards.stem:q}.{{csv,tex}} {params.folder:q}")


rule report:
    input:
        lambda wildcards: figures_and_tables(wildcards.suite),
        composed=paths.COMPOSED,
    output:
        [f"{paths.REPORT}/{file}" for file in paths.REPORT_FILES],
        page=report(
            f"{paths.REPORT}/index.html",
            caption="../report/page.rst",
            category="{suite}",
            subcategory="All in one page",
        ),
    log:
        paths.log("report", "{suite}"),
    localrule: True
    message:
        "Writing {output.page}"
    run:
        deliver.page(Path(input.composed), wildcards.suite)


checkpoint check:
    input:
        rules.report.output.page,
        lambda wildcards: plan.gather(wildcards.suite).records,
    output:
        paths.CHECKED,
    log:
        paths.log("check", "{suite}"),
    params:
        python=python,
        spec=lambda wildcards: plan.gather(wildcards.suite).to_json(),
    localrule: True
    message:
        "Checking that no job of the {wildcards.suite} suite failed"
    shell:
        step("check")
