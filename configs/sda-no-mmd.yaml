description: SDA without the MMD loss.
extends: sda
stages:
  adapt: {losses: {align: null}}
