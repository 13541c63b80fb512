description: The recipe of the embedded reviews-en-fast. Two classes need only one number for each bucket.
extends: ngrams
data:
  train: {validation: 0.03} # for calibration
inputs:
  words: {min_count: 2}
model:
  bag: {order: 2, buckets: 1000000, dim: 1}
stages:
  fit: {epochs: 2, batch: 64}
