kind: prompt
name: digest_part
text: |
  Summarise this part of a longer text in three sentences at most. Keep names and figures exact.

  {{input}}
---
kind: prompt
name: digest_whole
text: |
  These are summaries of a text's parts, in order. Write one short summary of the whole.

  {{input}}
---
kind: flow
name: digest
description: Summarises a text or a document of any length.
nodes:
  source: {type: router}
  read: {type: process}
  parts: {type: split, by: words, size: 1500}
  brief: {type: prompt, use: digest_part, retry: {attempts: 2}}
  joined: {type: merge}
  whole: {type: prompt, use: digest_whole}
edges:
  - {from: start, to: source}
  - {from: source, to: read, when: "size(files) > 0"}
  - {from: source, to: parts, default: true}
  - {from: read, to: parts}
  - {from: parts, to: brief}
  - {from: brief, to: joined}
  - {from: joined, to: whole}
  - {from: whole, to: end}
