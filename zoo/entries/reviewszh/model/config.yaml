name: reviews-zh
description: The recipe of the embedded reviews-zh, on n-grams of characters.
seed: 1
checkpoint: ""
data:
  train:
    label: ""
    domain: ""
    aspect: ""
    fallback: ""
    sample: 0
    balanced: false
    vocabulary: false
    crops: 0
    validation: 0.03
inputs:
  words:
    type: words
    max_len: 8192
    windows: 16
    align: ""
    vocabulary: 200000
    min_count: 2
    lowercase: true
model:
  bag:
    type: ngrams
    in: [words]
    order: 3
    buckets: 3000000
    dim: 1
    weighting: nb
    select: 0
    normalize: true
    of: label
    data: train
  label:
    type: classifier
    in: [bag]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0
    pretrained: false
output: label
domain: ""
embed: ""
stages:
  fit:
    data: train
    optional: false
    losses:
      label:
        type: cross_entropy
        weight: 1
        data: ""
        of: label
        smoothing: 0
        balance: false
    epochs: 2
    batch: 64
    accumulate: 1
    order: mixed
    optimizer:
      type: lazy_adamw
      beta1: 0.9
      beta2: 0.999
      epsilon: 1e-08
      weight_decay: 0
      l2: 0
    combine:
      type: sum
    learning_rate: 0.007
    warmup: 0
    decay: linear
    clip: 0
    precision: bfloat16
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 2
run: [fit]
calibrate: true
