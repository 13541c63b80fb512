description: The recipe for labels in one domain and raw text in another. A MiniLM on the source, then self-training on the target.
checkpoint: intfloat/e5-small-v2 # MiniLM-L12, trained further on pairs of web texts
data:
  train: {validation: 0.06}
inputs:
  pieces: {type: subwords, max_len: 256}
model:
  embed: {type: transformer_embedding, in: [pieces]}
  encoder: {type: transformer, in: [embed]}
  label: {type: classifier, in: [encoder.mean], dropout: 0.1} # the checkpoint was trained for its mean
run: [fit, teach]
stages:
  fit:
    epochs: 1
    batch: 16
    learning_rate: 1e-4
    rates: {label: 20}
    top_layers: 6
    warmup: 0.1
    decay: linear
    clip: 1
    precision: bfloat16
    losses:
      label: {type: cross_entropy, of: label}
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
