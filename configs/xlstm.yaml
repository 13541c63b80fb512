description: An sLSTM over all domains alike.
extends: bilstm
model:
  encoder: {type: xlstm, in: [embed], cell: slstm, dim: 300}
