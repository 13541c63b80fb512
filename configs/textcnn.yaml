description: Kim's TextCNN over word embeddings that start at random.
inputs:
  words: {type: words, vocabulary: 30000, max_len: 512}
model:
  embed: {type: embedding, in: [words], dim: 300}
  cnn: {type: textcnn, in: [embed], widths: [3, 4, 5], filters: 256}
  label: {type: classifier, in: [cnn], dropout: 0.5}
stages:
  fit:
    epochs: 4
    batch: 64
    learning_rate: 0.002
    decay: linear
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
