description: AGTG without static word vectors.
extends: agtg
inputs:
  words: null
model:
  static: null
  cnn: {in: [encoder]}
stages:
  fit: {losses: {grand: {perturb: [embed]}}}
