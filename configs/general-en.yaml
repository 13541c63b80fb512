description: The recipe of the embedded general-en, from labels alone. Three classes need two numbers for each bucket.
extends: reviews-en
model:
  bag: {buckets: 1100000, dim: 2}
data:
  target: null
run: [warm, count, sum]
stages:
  warm: {epochs: 4, decay: linear, select: last}
  fit: null
