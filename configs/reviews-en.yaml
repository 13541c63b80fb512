description: The recipe of the embedded reviews-en. A small BiLSTM and a bag of n-grams, trained apart and then summed.
extends: student
data:
  train: {validation: 0.04}
  target: null
model:
  reader: {type: classifier, in: [attention], dropout: 0.2}
  bag: {type: ngrams, in: [words], order: 3, buckets: 1800000, dim: 1, weighting: nb, of: counter}
  counter: {type: classifier, in: [bag]}
  label: {in: [reader.features, counter.features], dropout: 0}
run: [warm, count, sum]
stages:
  fit: null
  warm:
    epochs: 6
    warmup: 0.05
    decay: linear
    select: last
    losses:
      label: {of: reader}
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
