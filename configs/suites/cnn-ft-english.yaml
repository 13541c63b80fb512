description: The CNN_FT paper's Figure 5. Blitzer's 12 pairs, with 50 labelled texts of each class from the target.
notes: A quarter of the target is tested on. The paper gives one figure, and its vectors are Google News's.
baseline: tfidf
vectors: glove.840B.300d
data:
  - {name: B, train: blitzer-amazon/books}
  - {name: D, train: blitzer-amazon/dvd}
  - {name: E, train: blitzer-amazon/electronics}
  - {name: K, train: blitzer-amazon/kitchen}
tasks: {protocol: pairs, holdout: 0.25, shots: [100]}
methods:
  - {name: tfidf}
  - {name: cnn-ft, vectors: embed, shots: stages.tune.step.k}
paper:
  - {method: cnn-ft, k: 100, scores: [0, 0, 0, 0, 0, 0, 0, 0, 85.4]}
