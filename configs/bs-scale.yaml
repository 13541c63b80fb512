description: The DAMA paper's BS_scale. The dam model with a learned γ for each domain.
extends: dam
stages:
  fit:
    combine: {type: learned_weights, losses: [domain], per: domain}
