kind: connection
name: cabinet
type: folder
path: cabinet
---
kind: prompt
name: invoice_fields
model: main
temperature: 0
text: |
  Copy this invoice's fields as they are written. Use null for one that is not there, and never guess.

  {{input}}
output_schema:
  type: object
  properties:
    supplier: {type: [string, "null"]}
    number: {type: [string, "null"], description: The invoice's own number}
    currency: {type: [string, "null"], description: "Three letters, such as EUR"}
    total: {type: [number, "null"]}
  required: [supplier, number, currency, total]
  additionalProperties: false
---
kind: flow
name: invoices
description: Reads each invoice that is sent, has a person approve any that is not small, and files it.
trigger: {type: webhook, token: "{{secrets.HOOK_TOKEN}}"}
nodes:
  each: {type: split, by: files, if_empty: fail}
  read: {type: process}
  fields: {type: prompt, use: invoice_fields, retry: {attempts: 3}}
  amount: {type: router}
  approve:
    type: ask
    message: File the invoice {{files.0.name}}?
    with: {invoice: "{{input}}"}
    on_error: {go_to: refused}
  record: {type: sink, use: cabinet, name: "{{input.supplier}}/{{input.number}}"}
  original: {type: sink, use: cabinet, what: files, name: "{{input.supplier}}/{{input.number}}"}
  filed: {type: set, input: {invoice: "{{input}}", filed_as: "{{nodes.record.output.name}}"}}
  refused: {type: set, input: {invoice: "{{input}}", refused: "{{error.message}}"}}
  all: {type: merge, as: json}
edges:
  - {from: start, to: each}
  - {from: each, to: read}
  - {from: read, to: fields}
  - {from: fields, to: amount}
  # Whatever is not plainly small, such as a total that could not be read, goes to a person.
  - {from: amount, to: record, when: "input.total != null && input.total > 0 && input.total <= 500 && input.currency == 'EUR'"}
  - {from: amount, to: approve, default: true}
  - {from: approve, to: record}
  - {from: record, to: original}
  - {from: original, to: filed}
  - {from: filed, to: all}
  - {from: refused, to: all}
  - {from: all, to: end}
