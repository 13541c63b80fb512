description: The DAMA paper's BS_single, a BiLSTM that is given one domain's data.
extends: bilstm
data:
  train: {validation: 0.2}
