name: textcnn
description: Kim's TextCNN over word embeddings that start at random.
seed: 1
checkpoint: ""
inputs:
  words:
    type: words
    max_len: 16
    windows: 16
    align: ""
    vocabulary: 600
    min_count: 1
    lowercase: true
model:
  cnn:
    type: textcnn
    in: [embed]
    widths: [3, 4, 5]
    filters: 4
  embed:
    type: embedding
    in: [words]
    dim: 8
    deviation: 0.1
    vectors: ""
    normalize: true
    frozen: false
  label:
    type: classifier
    in: [cnn]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0.5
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
    epochs: 4
    batch: 8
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
    learning_rate: 0.03
    warmup: 0
    decay: linear
    clip: 0
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: last
    patience: 0
run: [fit]
