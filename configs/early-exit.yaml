description: The encoder of best, behind a bag of n-grams that answers for the texts it is sure of.
extends: best
inputs:
  words: {type: words, vocabulary: 200000, min_count: 2}
model:
  bag: {type: ngrams, in: [words], order: 3, buckets: 2000000, dim: 1, weighting: nb, of: quick}
  quick: {type: classifier, in: [bag]}
exit: {at: quick, confidence: 0.9, shortest: 32}
run: [fit, count] # a trained encoder needs only: --from MODEL --set 'run=[count]'
stages:
  count:
    epochs: 2
    batch: 64
    learning_rate: 0.005
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: quick}
