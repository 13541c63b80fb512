description: SDA's model, trained on the source alone.
data:
  target: {vocabulary: true} # so that it has the same words as SDA
inputs:
  words: {type: words, vocabulary: 30000, max_len: 256}
model:
  embed: {type: embedding, in: [words], dim: 300} # give vectors with --set model.embed.vectors=FILE
  cnn: {type: textcnn, in: [embed], widths: [3, 4, 5], filters: 100}
  can: {type: category_attention, in: [embed], memory: 50, match: 5, shared: true}
  label: {type: classifier, in: [cnn, can], dropout: 0.5}
stages:
  adapt:
    epochs: 10
    patience: 3
    batch: 64
    learning_rate: 0.001
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
