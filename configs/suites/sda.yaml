description: The SDA paper's Tables 2 and 3. Labels in one of three domains, and raw text in another.
notes: >
  A quarter of the target is tested on, and the rest is its unlabelled text; the paper has 10 folds.
  AFF is 2,276 reviews, as many with 1 or 2 stars as with 4 or 5. adapt reads 1,600 of the target's texts, and minilm is its
  first stage, on e5-small-v2.
baseline: sda-source
vectors: glove.840B.300d
data:
  - {name: MR, train: mr}
  - {name: CR, train: cr}
  - {name: AFF, train: amazon-fine-foods, labels: [1=negative, 2=negative, 3=, 4=positive, 5=positive], balanced: true}
tasks: {protocol: pairs, holdout: 0.25}
methods:
  - {name: tfidf}
  - {name: fasttext}
  - {name: fasttext-vectors, config: fasttext, vectors: embed, set: [data.target.vocabulary=true]}
  - {name: charcnn}
  - {name: textcnn, set: [model.cnn.filters=100]}
  - {name: textcnn-vectors, config: textcnn, vectors: embed, set: [model.cnn.filters=100, data.target.vocabulary=true]}
  - {name: msda}
  - {name: dann, vectors: embed}
  - {name: sda-source, vectors: embed}
  - {name: sda-shared, vectors: embed}
  - {name: sda-no-mmd, vectors: embed}
  - {name: sda-no-distribution, vectors: embed}
  - {name: sda, vectors: embed}
  - {name: sda-tuned-source, config: sda-tuned, vectors: embed, set: [model.can.shared=true, "stages.adapt.losses={align: null, attention: null}"]}
  - {name: sda-tuned, vectors: embed}
  - {name: sda-self, vectors: embed}
  - {name: minilm, config: adapt, set: ["run=[fit]"]}
  - {name: adapt, set: [data.target.sample=1600]}
paper: # MR→CR, MR→AFF, CR→MR, CR→AFF, AFF→MR, AFF→CR
  - {method: fasttext, scores: [62.9, 69.0, 57.5, 67.9, 58.5, 67.2]}
  - {method: fasttext-vectors, scores: [66.8, 74.8, 65.5, 72.4, 68.9, 74.7]}
  - {method: charcnn, scores: [56.0, 66.2, 56.1, 71.4, 59.3, 66.7]}
  - {method: textcnn, scores: [60.7, 67.5, 59.0, 71.3, 60.1, 69.9]}
  - {method: textcnn-vectors, scores: [69.0, 76.3, 66.8, 75.2, 69.2, 75.8]}
  - {method: msda, scores: [59.6, 70.6, 62.1, 68.1, 63.9, 64.3]}
  - {method: dann, scores: [69.9, 74.4, 62.4, 72.2, 65.3, 73.1]}
  - {method: sda-shared, scores: [71.5, 78.1, 65.5, 76.6, 69.7, 75.0]}
  - {method: sda, scores: [73.2, 79.3, 68.0, 78.9, 71.0, 76.5]}
