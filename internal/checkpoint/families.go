package checkpoint

// family says what transformers calls each module of an architecture, leaving
// out the prefix that the encoder's modules have in a model with a head.
type family struct {
	class   string // how the names of its Python classes start
	prefix  string
	project string
	layer   string // a format for the layer's number; the next eight names follow it

	query, key, value, output, attentionNorm string
	expand, contract, outputNorm             string

	pooler, classifier   string
	transform, finalNorm string   // of the masked-LM head
	wordBias             []string // the tensor's names, the one to trust first

	harmless []string // the beginnings of names of tensors that may be left over
}

var families = map[string]family{
	"bert": bert, "roberta": roberta("Roberta"), "xlm-roberta": roberta("XLMRoberta"), "albert": albert, "distilbert": distilbert,
}

// harmlessAnywhere are buffers, and the heads of other tasks.
var harmlessAnywhere = []string{"embeddings.position_ids", "embeddings.token_type_ids", "qa_outputs."}

var bert = family{
	class: "Bert", prefix: "bert.",
	layer: "encoder.layer.%d.",
	query: "attention.self.query", key: "attention.self.key", value: "attention.self.value",
	output: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
	expand: "intermediate.dense", contract: "output.dense", outputNorm: "output.LayerNorm",
	pooler: "pooler.dense", classifier: "classifier",
	transform: "cls.predictions.transform.dense", finalNorm: "cls.predictions.transform.LayerNorm",
	wordBias: []string{"cls.predictions.bias", "cls.predictions.decoder.bias"},
	harmless: []string{"cls.predictions.decoder.", "cls.seq_relationship."},
}

// roberta is BERT's encoder under other heads, neither of which reads its pooler.
func roberta(class string) family {
	f := bert
	f.class, f.prefix = class, "roberta."
	f.pooler, f.classifier = "classifier.dense", "classifier.out_proj"
	f.transform, f.finalNorm = "lm_head.dense", "lm_head.layer_norm"
	f.wordBias = []string{"lm_head.bias", "lm_head.decoder.bias"}
	f.harmless = []string{"lm_head.decoder.", "pooler.dense."}
	return f
}

var albert = family{
	class: "Albert", prefix: "albert.",
	project: "encoder.embedding_hidden_mapping_in",
	layer:   "encoder.albert_layer_groups.%d.albert_layers.0.",
	query:   "attention.query", key: "attention.key", value: "attention.value",
	output: "attention.dense", attentionNorm: "attention.LayerNorm",
	expand: "ffn", contract: "ffn_output", outputNorm: "full_layer_layer_norm",
	pooler: "pooler", classifier: "classifier",
	transform: "predictions.dense", finalNorm: "predictions.LayerNorm",
	wordBias: []string{"predictions.bias", "predictions.decoder.bias"}, // the second is zeros in albert-base-v2
	harmless: []string{"predictions.decoder.", "sop_classifier."},
}

var distilbert = family{
	class: "DistilBert", prefix: "distilbert.",
	layer: "transformer.layer.%d.",
	query: "attention.q_lin", key: "attention.k_lin", value: "attention.v_lin",
	output: "attention.out_lin", attentionNorm: "sa_layer_norm",
	expand: "ffn.lin1", contract: "ffn.lin2", outputNorm: "output_layer_norm",
	pooler: "pre_classifier", classifier: "classifier",
	transform: "vocab_transform", finalNorm: "vocab_layer_norm",
	wordBias: []string{"vocab_projector.bias"},
	harmless: []string{"vocab_projector.weight"},
}
