description: AGTG with a perturbation large enough to matter, a slower teacher, and a faster head.
extends: agtg
stages:
  fit:
    epochs: 2
    batch: 32
    warmup: 0.1
    decay: linear
    rates: {cnn: 10, label: 10}
    losses:
      grand: {epsilon: 0.005, noise: 0.001, step_size: 0.005, steps: 1, beta: 0.95}
