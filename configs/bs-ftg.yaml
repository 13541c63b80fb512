description: The DAMA paper's BS_ftg. The dam model, then its last layer fine-tuned for each domain.
extends: dam
model:
  tuned: {type: per_domain_classifier, in: [label.features], base: label, domain: domain}
output: tuned
run: [fit, tune]
stages:
  tune:
    epochs: 5
    batch: 64
    only: [tuned]
    losses:
      label: {type: cross_entropy, of: tuned}
