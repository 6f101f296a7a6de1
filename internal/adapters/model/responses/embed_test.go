package responses

import (
	"testing"

	"beadle/internal/adapters/model/modeltest"
)

func TestOpenAIEmbeddings(t *testing.T) { modeltest.OpenAIEmbeddings(openAI, "/embeddings").Run(t) }

func TestAzureEmbeddings(t *testing.T) {
	modeltest.OpenAIEmbeddings(azure, "/openai/v1/embeddings").Run(t)
}
