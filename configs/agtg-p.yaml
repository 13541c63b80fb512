description: AGTG without within-task pre-training.
extends: agtg
run: [fit]
