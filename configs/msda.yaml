description: mSDA. Logistic regression on n-grams, and on denoising autoencoders' view of them in both domains.
extends: logistic
model:
  shared: {type: msda, in: [words], size: 2000, layers: 2, noise: 0.7}
  label: {in: [bag, shared]}
stages:
  fit: {epochs: 15, patience: 4, learning_rate: 0.003}
