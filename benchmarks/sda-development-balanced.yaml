description: Development pairs whose classes are about equally common, on which the weight of SDA's MMD is chosen.
seeds: 1
vectors: glove.840B.300d
data:
  - {name: laptops, train: "semeval14/laptops:train", aspect: none, labels: [neutral=]}
  - {name: restaurants, train: "semeval14/restaurants:train", aspect: none, labels: [neutral=], balanced: true}
  - {name: kitchen, train: "fdu-mtl/kitchen_housewares:train"}
  - {name: dvd, train: "fdu-mtl/dvd:train"}
tasks: {protocol: pairs, holdout: 0.5, only: ["laptops:dvd", "restaurants:laptops", "restaurants:kitchen", "dvd:restaurants"]}
methods:
  - {name: sda-tuned, vectors: embed, sweep: [{path: stages.adapt.losses.align.weight, values: [0.001, 0.01]}]}
