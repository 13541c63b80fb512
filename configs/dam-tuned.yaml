description: The dam model with dropout on the embeddings and a falling rate, in place of the paper's L2 term.
extends: dam
model:
  embed: {deviation: 0.3, dropout: 0.2}
stages:
  fit:
    epochs: 3
    learning_rate: 0.002
    warmup: 0.05
    decay: linear
    clip: 1
    optimizer: {l2: 0}
