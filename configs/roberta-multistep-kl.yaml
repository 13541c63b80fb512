description: Multi-step transfer with no target labels, aligning the domains by a KL term.
extends: roberta-multistep
data:
  target: null # it must be given
stages:
  fit:
    losses:
      align: {type: kl_alignment, of: [encoder], against: target, weight: 0.1}
