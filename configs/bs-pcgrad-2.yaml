description: The DAMA paper's BS_PCGrad2. The dam model with PCGrad over its two losses.
extends: dam
stages:
  fit:
    combine: {type: pcgrad}
