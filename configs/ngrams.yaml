description: A fastText-like bag of hashed word n-grams. Trains in seconds.
inputs:
  words: {type: words, vocabulary: 200000, max_len: 8192}
model:
  bag: {type: ngrams, in: [words], order: 3, buckets: 2097152, dim: 2, weighting: nb, of: label}
  label: {type: classifier, in: [bag]}
stages:
  fit:
    epochs: 5
    batch: 64
    learning_rate: 0.02
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
