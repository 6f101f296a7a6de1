# Point this at any model; docs/models.md has the other providers.
kind: model
name: main
provider: openai-compatible
base_url: http://127.0.0.1:11434/v1 # Ollama
model: qwen2.5:1.5b
timeout: 5m
