description: SCL-MI. SCL with the pivots that have the most mutual information with the source's classes.
extends: scl
model:
  shared: {of: label}
