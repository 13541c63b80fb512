description: The domain attention model on sLSTMs, which is DAMA's base model (BS_mtl). Needs a domain column.
extends: xlstm
model:
  encoder: null
  domain_states: {type: xlstm, in: [embed], dim: 300} # (8), pooled by (10)
  sentiment: {type: xlstm, in: [domain_states, embed], dim: 300} # (9), (11)
  attention: {type: domain_attention, in: [sentiment], query: domain_states} # (12) to (15)
  label: {in: [attention]}
  domain: {type: classifier, in: [domain_states], column: domain, hidden: 64, dropout: 0.5}
domain: domain
stages:
  fit:
    losses: # (16)
      domain: {type: cross_entropy, of: domain, weight: 0.02} # γ
