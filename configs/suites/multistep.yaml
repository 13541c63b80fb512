description: The multi-step transfer paper's Table 1. Aspect-level sentiment, with a related set of whole reviews.
baseline: tfidf
data:
  - {name: restaurants, train: "semeval14/restaurants:train", test: "semeval14/restaurants:test", bind: {related: yelp-aspect/restaurant}}
  - {name: laptops, train: "semeval14/laptops:train", test: "semeval14/laptops:test", bind: {related: "fdu-mtl/electronics:train"}}
  - {name: twitter, train: "twitter-acl14:train", test: "twitter-acl14:test", bind: {related: "sst2:train"}}
methods:
  - {name: tfidf}
  - {name: bert, config: roberta, set: [checkpoint=google-bert/bert-base-uncased]}
  - {name: roberta}
  - {name: roberta-multistep, set: ["data.related={sample: 1500, balanced: true}"]}
paper:
  - {method: bert, scores: [82.9, 77.0, 75.0]}
  - {method: roberta-multistep, scores: [83.7, 72.4, 70.8]}
