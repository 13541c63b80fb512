description: The CNN_FT paper's Tables 5 to 7 and Figure 3. Chinese reviews, with k labelled texts of the target.
notes: >
  The three domains come from online-shopping-10-cats, balanced and cut to at most 4,000 reviews. A quarter of the target is tested on.
  The baselines find the k texts among their training rows, and read n-grams of up to three characters.
baseline: tfidf
data:
  - {name: book, train: online-shopping-10-cats/book, balanced: true}
  - {name: computer, train: online-shopping-10-cats/computer, balanced: true}
  - {name: hotel, train: online-shopping-10-cats/hotel, balanced: true, sample: 4000}
tasks: {protocol: pairs, holdout: 0.25, shots: [0, 200, 500, 1000, 2000]}
methods:
  - {name: tfidf, set: [model.bag.order=3]}
  - {name: naive-bayes, set: [model.bag.order=3]}
  - {name: logistic, set: [model.bag.order=3]}
  - {name: svm, set: [model.bag.order=3]}
  - {name: cnn-ft, config: cnn-ft-zh, shots: stages.tune.step.k}
paper: # book→computer, book→hotel, computer→book, computer→hotel, hotel→book, hotel→computer
  - {method: naive-bayes, scores: [76.3, 58.2, 52.1, 42.5, 49.0, 15.6]}
  - {method: logistic, scores: [73.6, 77.5, 54.0, 55.1, 69.4, 69.9]}
  - {method: svm, scores: [73.1, 79.0, 53.8, 54.1, 71.1, 71.5]}
  - {method: cnn-ft, scores: [67.9, 60.8, 82.7, 62.3, 71.2, 81.8]}
  - {method: naive-bayes, k: 500, scores: [69.3, 61.8, 76.6, 75.8, 72.9, 74.3]}
  - {method: logistic, k: 500, scores: [79.5, 74.3, 75.2, 73.7, 74.1, 80.4]}
  - {method: svm, k: 500, scores: [79.9, 73.2, 74.8, 74.6, 72.4, 81.0]}
  - {method: cnn-ft, k: 500, scores: [80.3, 74.9, 85.8, 74.8, 86.9, 81.7]}
