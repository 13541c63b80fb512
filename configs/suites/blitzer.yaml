description: Blitzer's 12 pairs of Amazon domains, with no target labels.
notes: >
  Each task trains on the source's 2,000 reviews and tests on the target's 2,000. The target's unlabelled texts are FDU-MTL's
  of that domain, less those that match a test review. adapt and its student get the four domains' together, so that one model
  serves a source's three targets; adapt reads 1,200 of them, and the student 11,000. minilm is adapt's first stage. Their encoder
  is e5-small-v2, a MiniLM-L12 that was trained further on pairs of web texts, with no sentiment labels.
baseline: tfidf
vectors: glove.840B.300d
data:
  - {name: B, train: blitzer-amazon/books, unlabelled: ["fdu-mtl/books:train", "fdu-mtl/books:unlabelled"]}
  - {name: D, train: blitzer-amazon/dvd, unlabelled: ["fdu-mtl/dvd:train", "fdu-mtl/dvd:unlabelled"]}
  - {name: E, train: blitzer-amazon/electronics, unlabelled: ["fdu-mtl/electronics:train", "fdu-mtl/electronics:unlabelled"]}
  - {name: K, train: blitzer-amazon/kitchen, unlabelled: ["fdu-mtl/kitchen_housewares:train", "fdu-mtl/kitchen_housewares:unlabelled"]}
tasks: {protocol: pairs}
methods:
  - {name: tfidf}
  - {name: ngrams}
  - {name: scl}
  - {name: scl-mi}
  - {name: msda}
  - {name: dann, vectors: embed}
  - {name: minilm, config: adapt, set: ["run=[fit]"]}
  - {name: adapt, mixed: true, set: [data.target.sample=1200]}
  - name: student
    mixed: true
    teacher: adapt
    vectors: embed
    set: ["data.target={sample: 11000, crops: 0}", stages.fit.losses.target.reweight=true] # most of the texts are positive
