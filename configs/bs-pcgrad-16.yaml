description: The DAMA paper's BS_PCGrad1. The dam model with PCGrad over the domains.
extends: dam
stages:
  fit:
    combine: {type: pcgrad, per: domain}
