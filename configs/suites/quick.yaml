description: Every built-in config at toy size, on made-up reviews. Downloads nothing.
notes: The models are tiny, the transformers start at random and the texts come from a few patterns, so these scores only show that a method runs.
toy: true
seeds: 1
baseline: tfidf
tasks: {protocol: pairs, only: ["books:kitchen"], shots: [20]}
