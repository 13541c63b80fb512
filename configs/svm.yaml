description: A linear SVM on whether a text holds each word and pair of words.
extends: logistic
stages:
  fit:
    losses:
      label: {type: hinge, of: label}
