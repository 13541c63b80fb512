name: ngrams
description: A fastText-like bag of hashed word n-grams with NB weights. Trains in seconds.
seed: 1
checkpoint: ""
inputs:
  words:
    type: words
    max_len: 8192
    windows: 16
    align: ""
    vocabulary: 200000
    min_count: 1
    lowercase: true
model:
  bag:
    type: ngrams
    in: [words]
    order: 3
    buckets: 4096
    dim: 4
    weighting: nb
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
    epochs: 5
    batch: 32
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
    learning_rate: 0.05
    warmup: 0
    decay: linear
    clip: 0
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 2
run: [fit]
