description: The recipe for labels in one domain and raw text in another. A MiniLM on the source, then self-training on the target.
extends: best
data:
  train: {validation: 0.06}
model:
  label: {in: [encoder.mean], pretrained: false} # what the checkpoint was trained for, which helps with few rows
run: [fit, teach]
stages:
  fit: {epochs: 1, optimizer: {type: adamw}}
  teach:
    data: target
    epochs: 1
    batch: 16
    batches: {train: 4}
    learning_rate: 3e-5
    top_layers: 4
    warmup: 0.1
    decay: linear
    clip: 1
    precision: bfloat16
    select: last
    losses:
      target: {type: distill, of: label, temperature: 0.3, keep: 0.85}
      label: {type: cross_entropy, of: label, data: train, weight: 0.5}
