name: dama
description: DAMA. The dam model, then a step for each domain along the gradient of the domain loss.
seed: 1
checkpoint: ""
inputs:
  words:
    type: words
    max_len: 512
    windows: 16
    align: ""
    vocabulary: 30000
    min_count: 1
    lowercase: true
model:
  attention:
    type: domain_attention
    in: [sentiment]
    query: domain_states
  domain:
    type: classifier
    in: [domain_states]
    column: domain
    classes: [books, electronics, kitchen]
    hidden: 0
    dropout: 0.5
    pretrained: false
  domain_states:
    type: xlstm
    in: [modulate]
    dim: 4
    layers: 1
    bidirectional: false
    dropout: 0
    pool: mean
    cell: slstm
    heads: 4
  embed:
    type: embedding
    in: [words]
    dim: 12
    deviation: 0.1
    vectors: ""
    normalize: true
    frozen: false
  label:
    type: classifier
    in: [attention]
    column: label
    classes: [negative, positive]
    hidden: 0
    dropout: 0.5
    pretrained: false
  modulate:
    type: domain_modulation
    in: [embed]
    domain: domain
    bound: 300
  sentiment:
    type: xlstm
    in: [domain_states, modulate]
    dim: 4
    layers: 1
    bidirectional: false
    dropout: 0
    pool: mean
    cell: mlstm
    heads: 4
output: label
domain: modulate.domain
embed: ""
stages:
  fit:
    data: train
    optional: false
    losses:
      domain:
        type: cross_entropy
        weight: 0.02
        data: ""
        of: domain
        smoothing: 0
        balance: false
      label:
        type: cross_entropy
        weight: 1
        data: ""
        of: label
        smoothing: 0
        balance: false
    epochs: 5
    batch: 8
    accumulate: 1
    order: mixed
    optimizer:
      type: lazy_adamw
      beta1: 0.9
      beta2: 0.999
      epsilon: 1e-08
      weight_decay: 0
      l2: 0.0001
    combine:
      type: sum
    learning_rate: 0.03
    warmup: 0
    decay: none
    clip: 5
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    bypass: [modulate]
    select: last
    patience: 0
  modulate:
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
    epochs: 1
    batch: 64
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
    learning_rate: 0.1
    warmup: 0
    decay: none
    clip: 0
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    only: [modulate]
    select: last
    patience: 0
  scale:
    data: train
    optional: false
    step:
      type: scale_lambda
      of: label
      modulation: modulate
      alpha: 1.5
      beta: 2
      window: 3
      rounds: 6
      limit: 500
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
    depth_decay: 1
    depth_group: 1
    top_layers: 0
    select: accuracy
    patience: 0
run: [fit, modulate, scale]
