description: The recipe of the embedded reviews-en. The model of general-en, which also learns --teacher's answers for texts and their sentences.
extends: general-en
data:
  target: {fallback: train, crops: 2}
model:
  bag: {buckets: 1800000, dim: 1}
run: [warm, fit, count, sum]
stages:
  warm: {epochs: 1, decay: none, select: accuracy}
  fit:
    epochs: 3
    batch: 48
    batches: {target: 128}
    learning_rate: 0.004
    rates: {embed: 0.25}
    warmup: 0.03
    decay: linear
    clip: 1
    precision: bfloat16
    select: last
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: reader, weight: 0.5}
      target: {type: distill, of: reader, data: target, reweight: true} # most reviews are positive
  count: # the teacher's sentences show it negation
    epochs: 3
    batches: {target: 192}
    select: last
    losses:
      label: {weight: 0.5}
      target: {type: distill, of: counter, data: target, reweight: true}
