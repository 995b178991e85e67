$schema: https://json-schema.org/draft/2020-12/schema
description: Coverleaf's config. docs/config.md explains each key.
type: object
additionalProperties: false
required: [downloads, datasets, methods, experiments, suites]
properties:
  mirror: {type: [string, "null"]}
  only: {type: [string, "null"]}
  wipo_alpha: {type: [string, "null"]}
  downloads:
    type: object
    propertyNames: {pattern: "^([\\w-][\\w.-]*/)*[\\w-][\\w.-]*$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [urls, sha256]
      properties:
        urls: {type: array, items: {$ref: "#/$defs/url"}}
        sha256: {$ref: "#/$defs/sha256"}
  datasets:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  methods:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/method"}
  experiments:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/experiment"}
  suites:
    type: object
    propertyNames:
      $ref: "#/$defs/name"
      description: a suite cannot have the name of a rule of the workflow
      not: {enum: [all, download, try_download, fetch_encoder, embed_texts, prepare, compile, fit,
                   gather, compose_report, copy_figure, copy_table, report, check, reference]}
    additionalProperties: {$ref: "#/$defs/strings"}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
  dotted: {type: string, pattern: "^\\w+(\\.\\w+)+$"}
  strings: {type: array, items: {type: string}}
  url: {type: string, pattern: "^https?://"}
  sha256: {type: string, pattern: "^[0-9a-fA-F]{64}$"}
  count: {type: integer, minimum: 1}

  dataset:
    type: object
    additionalProperties: false
    description: give exactly one of `path`, `url`, `files` and `folder`
    oneOf: [{required: [path]}, {required: [url]}, {required: [files]}, {required: [folder]}]
    dependentRequired: {url: [sha256], folder: [absent]}
    # The keys that describe the table itself are added from coverleaf.reading.spec.TableSpec.
    properties:
      url: {$ref: "#/$defs/url"}
      sha256: {$ref: "#/$defs/sha256"}
      files: {$ref: "#/$defs/strings"}
      folder: {enum: [wipo_alpha]}
      absent: {type: string}
      reader: {$ref: "#/$defs/dotted"}
      options: {type: object}
      split:
        type: object
        additionalProperties: false
        properties:
          train: {$ref: "#/$defs/count"}
          test: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
          keep: {$ref: "#/$defs/count"}
          keep_test: {$ref: "#/$defs/count"}
          distinct: {type: boolean}
      experiments: {$ref: "#/$defs/strings"}
      role: {$ref: "#/$defs/name"}
      title: {type: string}
      credit: {type: string}
      published: {type: string}
      stand_in: {type: string}
      void: {type: string}
      notes: {$ref: "#/$defs/strings"}

  method:
    type: object
    additionalProperties: false
    description: give exactly one of `make` and `study`
    oneOf: [{required: [make]}, {required: [study]}]
    dependentRequired: {needs: [absent]}
    properties:
      make: {$ref: "#/$defs/dotted"}
      study: {$ref: "#/$defs/dotted"}
      params: {type: object}
      grid: {type: object, additionalProperties: {type: array, minItems: 1}}
      scoring: {type: string}
      peer: {type: boolean}
      raw: {enum: [true, false, text]}
      tune: {type: boolean}
      inputs: {type: array, minItems: 1, items: {enum: [words, meaning, titles, columns]}}
      rows: {type: integer, minimum: 0}
      labels: {enum: [typed, text]}
      class_weight:
        {type: [string, object], pattern: ^balanced$, additionalProperties: {type: number, exclusiveMinimum: 0}}
      jobs: {$ref: "#/$defs/count"}
      timeout: {type: number, exclusiveMinimum: 0}
      needs: {type: string}
      absent: {type: string}
      experiments: {$ref: "#/$defs/strings"}
      role: {$ref: "#/$defs/name"}
      title: {type: string}
      notes: {$ref: "#/$defs/strings"}

  experiment:
    type: object
    additionalProperties: false
    required: [methods]
    properties:
      datasets: {$ref: "#/$defs/strings"}
      methods: {$ref: "#/$defs/strings"}
      repeats: {$ref: "#/$defs/count"}
      first_seed: {type: integer, minimum: 0}
      repeats_of: {type: object, additionalProperties: {$ref: "#/$defs/count"}}
      repeats_per_job: {$ref: "#/$defs/count"}
      grid_repeats: {type: integer, minimum: 0}
      folds: {type: integer, minimum: 2}
      folds_used: {type: integer, minimum: 1}
      metrics: {$ref: "#/$defs/strings"}
      coding: {type: boolean}
      timing: {type: boolean}
      suites: {$ref: "#/$defs/strings"}
      section:
        enum: [generic, covering, satimage, hierarchy, wider, guarantees, panel, text, curve,
               simulation, speed, limits, scaling, learning, choices]
      title: {type: string}
      notes: {$ref: "#/$defs/strings"}
      choices:
        type: object
        additionalProperties: {type: object, additionalProperties: {$ref: "#/$defs/name"}}
      comparisons:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [title, ours, peers]
          properties:
            title: {type: string}
            ours: {type: string}
            peers: {$ref: "#/$defs/strings"}
            target: {type: number}
            pooled: {type: boolean}
