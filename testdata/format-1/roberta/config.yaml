name: roberta
description: Fine-tunes a pretrained encoder, RoBERTa-base unless `checkpoint` names another.
seed: 1
checkpoint: testdata/checkpoints/roberta
inputs:
  pieces:
    type: subwords
    max_len: 48
    windows: 16
    align: ""
model:
  embed:
    type: transformer_embedding
    in: [pieces]
    dim: 16
    rows: 336
    depth: 2
  encoder:
    type: transformer
    in: [embed]
    dropout: 0.1
    attention_dropout: 0.1
    lora: 0
    lora_scale: 2
    dim: 16
    layers: 2
    heads: 2
    inner: 32
    positions: 98
    position_offset: 2
    segments: 1
    project: false
    shared: false
    activation: gelu
    pooler: tanh
    epsilon: 1e-05
  label:
    type: classifier
    in: [encoder]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0.1
    pretrained: true
output: label
domain: ""
embed: encoder.mean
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
    epochs: 3
    batch: 16
    accumulate: 1
    order: mixed
    optimizer:
      type: lazy_adamw
      beta1: 0.9
      beta2: 0.999
      epsilon: 1e-08
      weight_decay: 0.01
      l2: 0
    combine:
      type: sum
    learning_rate: 0.003
    warmup: 0.1
    decay: linear
    clip: 1
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 0
run: [fit]
