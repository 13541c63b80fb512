description: A CNN over characters, which needs no vocabulary of words.
extends: textcnn
inputs:
  words: {type: characters, max_len: 1024}
model:
  embed: {dim: 32}
  cnn: {widths: [3, 5, 7], filters: 128}
stages:
  fit: {epochs: 10, batch: 32, learning_rate: 0.003}
