description: Logistic regression on whether a text holds each word and pair of words.
extends: tfidf
model:
  bag: {weighting: none}
