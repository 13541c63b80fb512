description: The pairs that SDA's settings are chosen on. None of their texts is in MR, CR or AFF.
seeds: 1
vectors: glove.840B.300d
data:
  - {name: laptops, train: "semeval14/laptops:train", aspect: none, labels: [neutral=]}
  - {name: restaurants, train: "semeval14/restaurants:train", aspect: none, labels: [neutral=]}
  - {name: kitchen, train: "fdu-mtl/kitchen_housewares:train"}
  - {name: dvd, train: "fdu-mtl/dvd:train"}
tasks: {protocol: pairs, holdout: 0.5, only: ["laptops:dvd", "restaurants:laptops", "restaurants:kitchen", "kitchen:restaurants"]}
methods:
  - {name: sda, vectors: embed, sweep: [{path: stages.adapt.losses.attention.mode, values: [align, separate]}]}
  - {name: sda-tuned, vectors: embed, sweep: [{path: stages.adapt.losses.attention.mode, values: [align, separate]}]}
  - {name: tuned-mmd, config: sda-tuned, vectors: embed, sweep: [{path: stages.adapt.losses.align.weight, values: [0, 0.1]}]}
