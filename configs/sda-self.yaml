description: The tuned SDA, then self-training on the target. For a target whose classes are about equally common.
extends: sda-tuned
run: [adapt, teach]
stages:
  teach:
    epochs: 4
    batch: 16
    batches: {target: 64}
    learning_rate: 0.001
    decay: linear
    select: last
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label, balance: true, weight: 0.5}
      target: {type: distill, of: label, data: target, temperature: 0.3, keep: 0.6, balance: true}
