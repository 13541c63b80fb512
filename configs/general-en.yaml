description: The recipe of the embedded general-en, which is the student with a third class.
extends: student
data:
  train: {validation: 0.05}
  target: {crops: 2}
stages:
  fit: {epochs: 3, select: accuracy}
