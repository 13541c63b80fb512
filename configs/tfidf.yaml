description: Logistic regression on TF-IDF weighted words and pairs of words, the baseline to beat.
extends: ngrams
model:
  bag: {order: 2, buckets: 1000000, weighting: tfidf}
stages:
  fit: {epochs: 8, learning_rate: 0.01}
