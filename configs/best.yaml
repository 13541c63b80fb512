description: The recipe for labels in your own domain. ALBERT-base on whole texts.
extends: albert
data:
  train: {validation: 0.05}
stages:
  fit: {epochs: 2, batch: 32}
