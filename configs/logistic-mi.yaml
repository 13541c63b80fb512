description: Logistic regression on the 5,000 n-grams with the most mutual information with the class.
extends: logistic
model:
  bag: {select: 5000}
