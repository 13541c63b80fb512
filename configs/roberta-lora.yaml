description: Fine-tunes an encoder with LoRA, which needs less memory and time.
extends: roberta
model:
  encoder: {lora: 8}
stages:
  fit: {learning_rate: 5e-4, freeze: [embed]}
