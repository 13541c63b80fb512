description: SDA. A TextCNN and category attention, adapted to unlabelled target texts by MMD and a distribution loss.
extends: sda-source
model:
  can: {shared: false}
stages:
  adapt:
    losses:
      align: {type: mmd, of: [cnn, can], against: target, weight: 0.01}
      attention: {type: attention_distribution, of: can, against: target, weight: 0.03}
