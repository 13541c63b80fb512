description: A fastText-like bag of hashed word n-grams with NB weights. Trains in seconds.
inputs:
  words: {type: words, vocabulary: 200000, max_len: 8192}
model:
  bag: {type: ngrams, in: [words], order: 3, buckets: 2000000, dim: 4, weighting: nb, of: label}
  label: {type: classifier, in: [bag]}
stages:
  fit:
    epochs: 5
    patience: 2
    batch: 32
    learning_rate: 0.007
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
