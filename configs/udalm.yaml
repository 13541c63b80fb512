description: UDALM. Masked LM on the target, then the source's labels mixed with it. Needs no target labels.
extends: roberta-multistep
checkpoint: google-bert/bert-base-uncased
data: null
model:
  document: null
run: [language, fit]
stages:
  documents: null
  fit:
    select: loss # the mixed loss, which follows target accuracy better than source accuracy does
    losses:
      label: {weight: 0.5}
      language: {type: masked_lm, of: encoder, tie: embed.table, data: target, weight: 0.5}
