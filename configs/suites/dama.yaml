description: The DAMA paper's Table 1. One model for FDU-MTL's 16 domains, at up to 512 tokens.
baseline: tfidf
vectors: glove.840B.300d
data:
  - {name: FDU-MTL, train: "fdu-mtl:train", test: "fdu-mtl:test"}
methods:
  - {name: tfidf}
  - {name: bs-single, vectors: embed, per_domain: true}
  - {name: bilstm, vectors: embed}
  - {name: bs-ftg, vectors: embed}
  - {name: bs-scale, vectors: embed}
  - {name: bs-pcgrad-2, vectors: embed}
  - {name: bs-pcgrad-16, vectors: embed}
  - {name: dam, vectors: embed}
  - {name: dama, vectors: embed}
  - {name: dam-tuned, vectors: embed}
  - {name: dama-tuned, vectors: embed}
paper:
  - {method: bs-single, mean: 81.3}
  - {method: bilstm, mean: 85.7}
  - {method: dam, mean: 87.0}
  - {method: dama, mean: 87.3}
