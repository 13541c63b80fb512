description: The recipe of the embedded reviews-en. A small BiLSTM and a bag of n-grams learn apart from the labels and --teacher, and are then summed.
extends: student
data:
  train: {validation: 0.04}
  target: {crops: 2}
model:
  reader: {type: classifier, in: [attention], dropout: 0.2}
  bag: {type: ngrams, in: [words], order: 3, buckets: 1800000, dim: 1, weighting: nb, of: counter}
  counter: {type: classifier, in: [bag]}
  label: {in: [reader.features, counter.features], dropout: 0}
run: [warm, fit, count, sum]
stages:
  warm:
    warmup: 0.05
    losses:
      label: {of: reader}
  fit:
    epochs: 4
    batch: 48
    batches: {target: 128}
    learning_rate: 0.004
    rates: {embed: 0.25}
    losses:
      label: {of: reader, weight: 0.5}
      target: {of: reader, temperature: 1}
  count:
    epochs: 2
    batch: 64
    learning_rate: 0.005
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: counter}
  sum:
    step: {type: stack, of: label, members: [reader, counter]}
