description: Multinomial naive Bayes on whether a text holds each word and pair of words.
extends: logistic
model:
  bag: {normalize: false}
stages:
  fit:
    losses: null
    step: {type: naive_bayes, of: label, bag: bag}
