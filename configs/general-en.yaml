description: The recipe of the embedded general-en. Three classes need two numbers for each bucket.
extends: reviews-en
model:
  bag: {buckets: 1100000, dim: 2}
stages:
  warm: {epochs: 4}
