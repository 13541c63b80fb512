description: CNN_FT on Chinese words, as published.
extends: cnn-ft
inputs:
  words: {type: chinese, max_len: 100}
