description: Multi-step transfer with no target labels, aligning the domains against an adversary.
extends: roberta-multistep-kl
stages:
  fit:
    losses:
      align: {type: adversary, of: [encoder], against: target, weight: 0.1}
