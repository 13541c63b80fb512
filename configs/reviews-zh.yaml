description: The recipe of the embedded reviews-zh, on n-grams of characters.
extends: reviews-en-fast
model:
  bag: {order: 3, buckets: 3000000}
