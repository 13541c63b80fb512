description: SDA with the source's memory in both domains.
extends: sda
model:
  can: {shared: true}
