description: The AGTG paper's Chinese posts, with and without the emoticons that give their labels away.
notes: weibo-100k is a sample of 2,400 posts, and weibo2018 stands in for the paper's private set. Neither is the paper's own.
baseline: tfidf
data:
  - {name: weibo-100k, train: weibo-senti-100k-sample}
  - {name: weibo-100k without emoticons, train: weibo-senti-100k-sample, remove: '\[[^\]]{1,8}\]'}
  - {name: weibo2018, train: "weibo2018:train", test: "weibo2018:test"}
methods:
  - {name: tfidf}
  - {name: ngrams}
  - {name: agtg-tuned, set: [checkpoint=google-bert/bert-base-chinese]}
