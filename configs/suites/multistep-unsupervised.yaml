description: The multi-step transfer paper's Table 2. From YelpAspect's three domains to SemEval and Twitter, with no target labels.
notes: The sources are 6,000 rows of YelpAspect's test files. The paper's figures are means over the three sources.
baseline: tfidf
data:
  - {name: R1, train: yelp-aspect/restaurant, sample: 6000}
  - {name: H, train: yelp-aspect/hotel, sample: 6000}
  - {name: B, train: yelp-aspect/beautyspa, sample: 6000}
  - {name: R2, train: "semeval14/restaurants:train", test: "semeval14/restaurants:test"}
  - {name: L, train: "semeval14/laptops:train", test: "semeval14/laptops:test"}
  - {name: T, train: "twitter-acl14:train", test: "twitter-acl14:test"}
tasks: {protocol: pairs, only: ["R1:R2", "R1:L", "R1:T", "H:R2", "H:L", "H:T", "B:R2", "B:L", "B:T"]}
methods:
  - {name: tfidf}
  - {name: bert, config: roberta, set: [checkpoint=google-bert/bert-base-uncased]}
  - {name: roberta-multistep-mmd}
  - {name: roberta-multistep-adversarial}
  - {name: roberta-multistep-kl}
paper:
  - {method: bert, mean: 69.2}
  - {method: roberta-multistep-kl, mean: 74.4}
