description: A small TextCNN and a bag of n-grams, which learn the labels and --teacher's answers for the target's texts and their sentences.
data:
  target: {fallback: train, crops: 2}
inputs:
  words: {type: words, vocabulary: 60000, max_len: 512}
model:
  embed: {type: embedding, in: [words], dim: 128, reduce: true, deviation: 0.3, dropout: 0.3} # give vectors with --set model.embed.vectors=FILE
  cnn: {type: textcnn, in: [embed], widths: [1, 3, 5], filters: 96}
  bag: {type: ngrams, in: [words], order: 3, buckets: 1000000, dim: 1}
  label: {type: classifier, in: [cnn, bag]}
run: [warm, fit]
stages:
  warm: # without a teacher, this model is its own
    epochs: 1
    batch: 32
    learning_rate: 0.003
    rates: {embed: 0.15, bag: 7} # pretrained vectors overfit at the full rate
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
  fit:
    data: target
    epochs: 5
    batch: 64
    batches: {train: 12}
    learning_rate: 0.003
    rates: {embed: 0.15, bag: 7}
    decay: linear
    select: last
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label, data: train, weight: 0.2}
      target: {type: distill, of: label}
