description: Multi-step transfer with no target labels, aligning the domains by multi-kernel MMD.
extends: roberta-multistep-kl
stages:
  fit:
    losses:
      align: {type: mmd, of: [encoder], against: target, kernel: gaussian, weight: 0.1}
