description: Blitzer's 12 pairs of Amazon domains, with no target labels.
notes: >
  Each task trains on the source's 2,000 reviews and tests on the target's 2,000. The target's unlabelled texts are FDU-MTL's
  of that domain, less those that match a test review. adapt reads 800 of them, and minilm is its first stage. Their
  encoder is e5-small-v2, a MiniLM-L12 that was trained further on pairs of web texts, without sentiment labels. adapt is the student's teacher.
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
  - {name: adapt, set: [data.target.sample=800]}
  - name: student
    teacher: adapt
    vectors: embed
    backend: cpu # a GPU gains little on so small a recurrent model
    set: [data.target.crops=1, "run=[fit]", "stages.fit={epochs: 6, batch: 16, batches: {target: 64}}"]
