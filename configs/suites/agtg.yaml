description: The AGTG paper's comparison and ablations, on SST-2.
notes: Training uses the 6,920 whole sentences, not the phrases.
baseline: tfidf
vectors: glove.840B.300d
data:
  - {name: SST-2, train: "sst2:train", dev: "sst2:dev", test: "sst2:test"}
methods:
  - {name: tfidf}
  - {name: textcnn, vectors: embed}
  - {name: albert}
  - {name: agtg-d, vectors: static}
  - {name: agtg-s}
  - {name: agtg-p, vectors: static}
  - {name: agtg-g, vectors: static}
  - {name: agtg, vectors: static}
  - {name: agtg-tuned, vectors: static}
paper:
  - {method: agtg, mean: 97.0}
