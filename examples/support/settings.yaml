# Agents made from a template in the console use the default model.
kind: settings
name: project
models: {chat: main}
