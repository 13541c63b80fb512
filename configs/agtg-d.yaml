description: AGTG without dynamic embeddings, and so without the encoder.
extends: agtg
checkpoint: null
inputs:
  pieces: null
  words: {align: null, max_len: 256}
model:
  embed: null
  encoder: null
  cnn: {in: [static]}
run: [fit]
stages:
  language: null
  fit: {losses: {grand: {perturb: [static]}}}
