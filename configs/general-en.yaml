description: The recipe of the embedded general-en. A small BiLSTM and a bag of n-grams, trained apart and then summed.
data:
  train: {validation: 0.04}
inputs:
  words: {type: words, vocabulary: 25000, max_len: 512}
model:
  embed: {type: embedding, in: [words], dim: 128, reduce: true, deviation: 0.3, dropout: 0.3} # give vectors with --set model.embed.vectors=FILE
  encoder: {type: lstm, in: [embed], dim: 128, bidirectional: true}
  attention: {type: domain_attention, in: [encoder]}
  reader: {type: classifier, in: [attention], dropout: 0.2}
  bag: {type: ngrams, in: [words], order: 3, buckets: 1100000, dim: 2, weighting: nb, of: counter} # three classes need two numbers
  counter: {type: classifier, in: [bag]}
  label: {type: classifier, in: [reader.features, counter.features]}
run: [warm, count, sum]
stages:
  warm:
    epochs: 4
    batch: 64
    learning_rate: 0.004
    rates: {embed: 0.15} # pretrained vectors overfit at the full rate
    warmup: 0.05
    decay: linear
    clip: 1
    select: last
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: reader}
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
