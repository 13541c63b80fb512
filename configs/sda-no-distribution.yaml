description: SDA without the distribution loss.
extends: sda
stages:
  adapt: {losses: {attention: null}}
