description: SCL. Logistic regression on n-grams, and on a projection learned from the commonest ones of both domains.
extends: logistic
model:
  shared: {type: scl, in: [words], size: 3000, pivots: 200, dim: 50}
  label: {in: [bag, shared]}
stages:
  fit: {rates: {bag: 0.2}, learning_rate: 0.03}
