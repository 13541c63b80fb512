description: Multi-step transfer for aspects. Masked LM on the target's texts, a related document-level set, then the aspects.
extends: roberta
data:
  target: {fallback: train}
  related: {validation: 0} # bound with --bind related=PATH
model:
  document: {type: classifier, in: [encoder], dropout: 0.1}
run: [language, documents, fit]
stages:
  language: # §3.1
    data: target
    epochs: 1
    batch: 32
    learning_rate: 2e-5
    warmup: 0.1
    decay: linear
    clip: 1
    optimizer: {weight_decay: 0.01}
    losses:
      language: {type: masked_lm, of: encoder, tie: embed.table, rate: 0.15}
  documents: # §3.2
    data: related
    optional: true
    epochs: 1
    batch: 8
    learning_rate: 5e-5
    depth_decay: 2.6 # equation 11
    depth_group: 3
    warmup: 0.1
    decay: linear
    clip: 1
    optimizer: {type: lazy_adamw, weight_decay: 0.01}
    losses:
      document: {type: cross_entropy, of: document}
  fit: # §3.3
    learning_rate: 3e-5
