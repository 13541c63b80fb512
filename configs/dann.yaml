description: DANN. A TextCNN whose features are trained to fool a classifier of the two domains.
extends: sda-source
model:
  can: null
  label: {in: [cnn]}
stages:
  adapt:
    losses:
      align: {type: adversary, of: [cnn], against: target, reversal: 0.1}
