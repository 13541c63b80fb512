name: reviews-en
description: The recipe of the embedded reviews-en. The model of general-en, which also learns --teacher's answers for texts and their sentences.
seed: 1
checkpoint: ""
data:
  target:
    label: ""
    domain: ""
    aspect: ""
    labels: [neutral=]
    fallback: train
    sample: 0
    balanced: false
    vocabulary: false
    crops: 2
    validation: 0.1
  train:
    label: ""
    domain: ""
    aspect: ""
    labels: [neutral=]
    fallback: ""
    sample: 0
    balanced: false
    vocabulary: false
    crops: 0
    validation: 0.04
inputs:
  words:
    type: words
    max_len: 512
    windows: 16
    align: ""
    vocabulary: 25000
    min_count: 1
    lowercase: true
model:
  attention:
    type: domain_attention
    in: [encoder]
    query: ""
  bag:
    type: ngrams
    in: [words]
    order: 3
    buckets: 1800000
    dim: 1
    weighting: nb
    select: 0
    normalize: true
    of: counter
    data: train
  counter:
    type: classifier
    in: [bag]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0
    pretrained: false
  embed:
    type: embedding
    in: [words]
    dim: 128
    deviation: 0.3
    vectors: en_core_web_lg.bin
    reduce: true
    learn: none
    learn_epochs: 20
    of: ""
    normalize: true
    frozen: false
    dropout: 0.3
  encoder:
    type: lstm
    in: [embed]
    dim: 128
    layers: 1
    bidirectional: true
    dropout: 0
    pool: mean
  label:
    type: classifier
    in: [reader.features, counter.features]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0
    pretrained: false
  reader:
    type: classifier
    in: [attention]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0.2
    pretrained: false
output: label
domain: ""
embed: ""
stages:
  count:
    data: train
    optional: false
    losses:
      label:
        type: cross_entropy
        weight: 0.5
        data: ""
        of: counter
        smoothing: 0
        balance: false
      target:
        type: distill
        weight: 1
        data: target
        of: counter
        temperature: 1
        keep: 1
        balance: false
        reweight: true
    epochs: 3
    batch: 64
    batches:
      target: 192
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
    learning_rate: 0.005
    warmup: 0
    decay: linear
    clip: 0
    precision: auto
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: last
    patience: 0
  fit:
    data: train
    optional: false
    losses:
      label:
        type: cross_entropy
        weight: 0.5
        data: ""
        of: reader
        smoothing: 0
        balance: false
      target:
        type: distill
        weight: 1
        data: target
        of: reader
        temperature: 1
        keep: 1
        balance: false
        reweight: true
    epochs: 3
    batch: 48
    batches:
      target: 128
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
    learning_rate: 0.004
    warmup: 0.03
    decay: linear
    clip: 1
    precision: bfloat16
    rates:
      embed: 0.25
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: last
    patience: 0
  sum:
    data: train
    optional: false
    step:
      type: stack
      of: label
      members: [reader, counter]
    epochs: 5
    batch: 32
    accumulate: 1
    order: mixed
    optimizer:
      type: adamw
      beta1: 0.9
      beta2: 0.999
      epsilon: 1e-08
      weight_decay: 0
      l2: 0
    combine:
      type: sum
    learning_rate: 0.001
    warmup: 0
    decay: none
    clip: 0
    precision: auto
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 0
  warm:
    data: train
    optional: false
    losses:
      label:
        type: cross_entropy
        weight: 1
        data: ""
        of: reader
        smoothing: 0
        balance: false
    epochs: 1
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
    learning_rate: 0.004
    warmup: 0.05
    decay: none
    clip: 1
    precision: auto
    rates:
      embed: 0.15
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 0
run: [warm, fit, count, sum]
calibrate: true
