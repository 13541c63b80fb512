description: SDA for pretrained vectors, which it leaves as they are, with the source's classes weighted alike.
extends: sda
model:
  embed: {frozen: true, deviation: 0.2, dropout: 0.2}
stages:
  adapt:
    epochs: 6
    batch: 32
    learning_rate: 0.002
    decay: linear
    select: last
    losses:
      label: {balance: true}
      attention: {mode: align}
