description: AGTG without GRAND.
extends: agtg
stages:
  fit: {losses: {grand: null}}
