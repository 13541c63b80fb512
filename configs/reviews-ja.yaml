description: The recipe of the embedded reviews-ja, on n-grams of characters. It has few rows, and so more epochs.
extends: reviews-en-fast
data:
  train: {validation: 0.1}
model:
  bag: {order: 4, buckets: 1000000}
stages:
  fit: {epochs: 6, batch: 16}
