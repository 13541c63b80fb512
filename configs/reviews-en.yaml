description: The recipe of the embedded reviews-en. The student and a bag of n-grams, trained apart and then summed.
extends: student
data:
  train: {validation: 0.05, exclude: false} # the teacher's split of the standard training set
  target: {crops: 6}
model:
  reader: {type: classifier, in: [attention], dropout: 0.2}
  bag: {type: ngrams, in: [words], order: 3, buckets: 1500000, dim: 1, weighting: nb, of: counter}
  counter: {type: classifier, in: [bag]}
  label: {in: [reader.features, counter.features], dropout: 0}
run: [warm, fit, count, sum]
stages:
  warm: {losses: {label: {of: reader}}}
  fit: {losses: {label: {of: reader}, target: {of: reader}}}
  count:
    epochs: 2
    batch: 64
    learning_rate: 0.007
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: counter}
  sum:
    step: {type: stack, of: label, members: [reader, counter]}
