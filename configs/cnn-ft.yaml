description: CNN_FT. A TextCNN on the source, then its last layer on the target's labels. With --from, adapts any model.
inputs:
  words: {type: words, vocabulary: 30000, max_len: 100}
model:
  embed: {type: embedding, in: [words], dim: 64, learn: cbow, learn_on: [train, target]}
  cnn: {type: textcnn, in: [embed], widths: [3, 4, 5], filters: 256}
  label: {type: classifier, in: [cnn], dropout: 0.2}
run: [fit, tune]
adapt: [tune]
stages:
  fit:
    epochs: 20
    patience: 3
    batch: 32
    learning_rate: 0.001
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
  tune:
    data: target
    select: last # nothing is held out: the step cross-validates
    step: {type: fine_tune, of: label, k: -1} # choose k with --set stages.tune.step.k=500
