description: DAMA on the dam-tuned model, with the bound that did best on validation, and a rate at which λ can reach it.
extends: dama
model:
  embed: {deviation: 0.3, dropout: 0.2}
  modulate: {bound: 5}
stages:
  fit:
    epochs: 3
    learning_rate: 0.002
    warmup: 0.05
    decay: linear
    clip: 1
    optimizer: {l2: 0}
  modulate:
    learning_rate: 0.01
    decay: linear
