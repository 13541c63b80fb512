description: The recipe for labels in one domain and raw text in another. A MiniLM on the source, then self-training on the target.
extends: roberta
checkpoint: sentence-transformers/all-MiniLM-L12-v2
run: [fit, teach]
stages:
  fit: {learning_rate: 5e-5}
  teach:
    epochs: 2
    batch: 16
    batches: {target: 32}
    learning_rate: 3e-5
    warmup: 0.1
    decay: linear
    clip: 1
    select: last # the source's validation rows say little about the target
    optimizer: {type: lazy_adamw, weight_decay: 0.01}
    losses:
      label: {type: cross_entropy, of: label, weight: 0.5}
      target: {type: distill, of: label, data: target, temperature: 0.3, keep: 0.8}
