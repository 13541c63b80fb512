description: Fine-tunes ALBERT-base.
extends: roberta
checkpoint: albert/albert-base-v2
model:
  encoder: {dropout: 0, attention_dropout: 0} # as it was pretrained
