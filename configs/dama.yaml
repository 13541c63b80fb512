description: DAMA. The dam model, then a step for each domain along the gradient of the domain loss.
extends: dam
model:
  modulate: {type: domain_modulation, in: [embed], domain: domain, bound: 300}
  domain_states: {in: [modulate]}
  sentiment: {in: [domain_states, modulate]}
domain: modulate.domain
run: [fit, modulate, scale]
stages:
  fit: {bypass: [modulate]}
  modulate:
    epochs: 1
    batch: 64
    learning_rate: 0.001
    only: [modulate]
    select: last
    losses:
      label: {type: cross_entropy, of: label}
  scale:
    step: {type: scale_lambda, of: label, modulation: modulate, alpha: 1.5, beta: 2}
