description: The recipe of the embedded reviews-en. Two classes need only one number for each bucket.
extends: ngrams
data:
  train: {validation: 0} # the settings were chosen on a split, and the model then uses every row
inputs:
  words: {min_count: 2}
model:
  bag: {buckets: 3300000, dim: 1}
stages:
  fit: {epochs: 2, batch: 64}
