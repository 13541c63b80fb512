description: Blitzer's 12 pairs of Amazon domains, with no target labels.
notes: >
  Each task trains on the source's 2,000 reviews and tests on the target's 2,000. The target's unlabelled texts are FDU-MTL's
  of that domain, less those that match a test review. minilm is the first stage of adapt, and adapt is the student's teacher.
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
  - {name: adapt}
  - name: student
    teacher: adapt
    vectors: embed
    backend: cpu # a GPU gains little on so small a recurrent model
    set: [data.target.crops=8, "run=[fit]", "stages.fit={epochs: 10, batch: 16, batches: {target: 128}}"]
