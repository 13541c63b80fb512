description: Japanese sentences from annual reports, product reviews and blogs.
notes: ja-amazon has three classes, and trains on its 3,000 validation rows. A fifth of ja-knbc is tested on.
baseline: tfidf
data:
  - {name: ja-chabsa, train: "ja-chabsa:train", test: "ja-chabsa:test"}
  - {name: ja-amazon, train: "ja-amazon:dev", test: "ja-amazon:test"}
  - {name: ja-knbc, train: ja-knbc, domain: none}
methods:
  - {name: tfidf, set: [model.bag.order=3]}
  - {name: tfidf-words, config: tfidf, set: [inputs.words.type=japanese]}
  - {name: ngrams}
  - {name: textcnn-words, config: textcnn, set: [inputs.words.type=japanese, "model.embed={dim: 64, learn: cbow, learn_on: [train]}", "stages.fit={epochs: 8, batch: 32}"]}
  - {name: roberta-multistep, set: [checkpoint=FacebookAI/xlm-roberta-base]}
