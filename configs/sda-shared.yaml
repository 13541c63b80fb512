description: SDA with the source's memory in both domains.
extends: sda
model:
  can: {shared: true}
stages:
  adapt: {losses: {attention: {mode: separate}}} # one memory has nothing to be aligned with
