description: A fastText-style classifier on the mean of the word embeddings.
extends: textcnn
model:
  cnn: null
  label: {in: [embed], dropout: 0}
stages:
  fit: {epochs: 10, patience: 3, batch: 32, learning_rate: 0.003}
