description: Fine-tunes a pretrained encoder, RoBERTa-base unless `checkpoint` names another.
checkpoint: FacebookAI/roberta-base
inputs:
  pieces: {type: subwords, max_len: 512}
model:
  embed: {type: transformer_embedding, in: [pieces]}
  encoder: {type: transformer, in: [embed]}
  label: {type: classifier, in: [encoder], dropout: 0.1, pretrained: true}
embed: encoder.mean
stages:
  fit:
    epochs: 3
    batch: 16
    learning_rate: 2e-5
    warmup: 0.1
    decay: linear
    clip: 1
    optimizer: {type: lazy_adamw, weight_decay: 0.01}
    losses:
      label: {type: cross_entropy, of: label}
