description: A bidirectional LSTM over all domains alike, the DAMA paper's BS_all.
inputs:
  words: {type: words, vocabulary: 30000, max_len: 512}
model:
  embed: {type: embedding, in: [words], dim: 300} # give GloVe with --set model.embed.vectors=FILE
  encoder: {type: lstm, in: [embed], dim: 300, bidirectional: true}
  label: {type: classifier, in: [encoder], hidden: 64, dropout: 0.5}
stages:
  fit:
    epochs: 5
    batch: 64
    learning_rate: 0.001
    clip: 5
    optimizer: {type: lazy_adamw, l2: 1e-4}
    losses:
      label: {type: cross_entropy, of: label}
