# Add documents with: beadle ingest documents ./folder
kind: knowledge
name: documents
description: The team's documents.
---
kind: agent
name: librarian
description: Answers questions from the team's documents.
instructions: Answer only from the passages that you are given, briefly.
knowledge: {use: [documents], when: always}
