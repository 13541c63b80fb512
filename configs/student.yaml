description: A small BiLSTM with attention that learns the labels, and --teacher's answers for the target's texts and excerpts of them.
data:
  target: {fallback: train, crops: 4}
inputs:
  words: {type: words, vocabulary: 25000, max_len: 512}
model:
  embed: {type: embedding, in: [words], dim: 128, reduce: true, deviation: 0.3, dropout: 0.3} # give vectors with --set model.embed.vectors=FILE
  encoder: {type: lstm, in: [embed], dim: 128, bidirectional: true}
  attention: {type: domain_attention, in: [encoder]}
  label: {type: classifier, in: [attention], dropout: 0.2}
run: [warm, fit]
stages:
  warm: # without a teacher, this model is its own
    epochs: 1
    batch: 64
    learning_rate: 0.004
    rates: {embed: 0.15} # pretrained vectors overfit at the full rate
    clip: 1
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
  fit:
    epochs: 6
    batch: 32
    batches: {target: 256}
    learning_rate: 0.003
    rates: {embed: 0.15}
    warmup: 0.03
    decay: linear
    clip: 1
    select: last
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label, weight: 0.2}
      target: {type: distill, of: label, data: target, temperature: 1.5}
