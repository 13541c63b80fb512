description: The recipe for labels in your own domain. RoBERTa-base on whole texts.
extends: roberta
data:
  train: {validation: 0.05}
stages:
  fit: {epochs: 2, learning_rate: 3e-5, depth_decay: 1.1, precision: bfloat16}
