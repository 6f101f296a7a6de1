package gemini

import (
	"testing"

	"beadle/internal/adapters/model/modeltest"
)

func TestEmbeddings(t *testing.T) {
	list := func(name string, entry func([]float32) object) func([][]float32) any {
		return func(vectors [][]float32) any {
			var entries []object
			for _, vector := range vectors {
				entries = append(entries, entry(vector))
			}
			return object{name: entries}
		}
	}
	predicted := func(name string, most int) modeltest.Embeddings {
		return modeltest.Embeddings{
			Dialect: vertex, Name: name, Path: "/v1beta1/publishers/google/models/" + name + ":predict", Most: most,
			Texts: "instances.#.content", Role: "instances.0.task_type", Dimensions: "parameters.outputDimensionality",
			Answer: list("predictions", func(v []float32) object {
				return object{"embeddings": object{"values": v, "statistics": object{"token_count": 1}}}
			}),
		}
	}
	for _, e := range []modeltest.Embeddings{
		{
			Dialect: gemini, Name: "models/gemini-embedding-001", Path: "/v1beta/models/gemini-embedding-001:batchEmbedContents", Most: 100,
			Texts: `requests.#(model=="models/gemini-embedding-001")#.content.parts.0.text`,
			Role:  "requests.0.taskType", Dimensions: "requests.0.outputDimensionality",
			Answer: list("embeddings", func(v []float32) object { return object{"values": v} }), Uncounted: true,
		},
		predicted("text-embedding-005", 9),
		predicted("gemini-embedding-001", 1),
		{
			Dialect: vertex, Name: "gemini-embedding-2", Path: "/v1beta1/publishers/google/models/gemini-embedding-2:embedContent", Most: 1,
			Texts: "content.parts.#.text", Role: "embedContentConfig.taskType", Dimensions: "embedContentConfig.outputDimensionality",
			Answer: func(v [][]float32) any {
				return object{"embedding": object{"values": v[0]}, "usageMetadata": object{"promptTokenCount": 1}}
			},
		},
	} {
		e.Query, e.Passage = "RETRIEVAL_QUERY", "RETRIEVAL_DOCUMENT"
		e.Run(t)
	}
}
