description: The recipe for labels in your own domain. The top half of a MiniLM, which two cores can train.
extends: roberta
checkpoint: intfloat/e5-small-v2 # MiniLM-L12, trained further on pairs of web texts
data:
  train: {validation: 0.05}
inputs:
  pieces: {max_len: 256}
stages:
  fit: {epochs: 2, learning_rate: 1e-4, rates: {label: 20}, top_layers: 6, precision: bfloat16}
