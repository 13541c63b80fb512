description: AGTG as published. ALBERT's states and static word vectors feed a TextCNN, trained with GRAND.
checkpoint: albert/albert-base-v2
data:
  target: {fallback: train}
inputs:
  pieces: {type: subwords, max_len: 256}
  words: {type: words, align: pieces}
model:
  embed: {type: transformer_embedding, in: [pieces]}
  encoder: {type: transformer, in: [embed], dropout: 0, attention_dropout: 0}
  static: {type: embedding, in: [words], dim: 300} # give GloVe with --set model.static.vectors=FILE
  cnn: {type: textcnn, in: [encoder, static], widths: [3, 4, 5], filters: 128}
  label: {type: classifier, in: [cnn], dropout: 0.1}
run: [language, fit]
stages:
  language:
    data: target
    epochs: 1
    batch: 64
    learning_rate: 3e-5
    warmup: 0.1
    decay: linear
    clip: 1
    losses:
      language: {type: masked_lm, of: encoder, tie: embed.table}
  fit:
    epochs: 3
    batch: 64
    learning_rate: 3e-5
    clip: 1
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
      grand:
        type: grand
        of: label
        perturb: [embed, static]
        smooth: 0.5
        proximal: 0.5
        epsilon: 1e-5
        noise: 1e-5
        step_size: 1e-3
        steps: 2
        beta: 0.3
