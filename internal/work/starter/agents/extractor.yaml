kind: agent
name: extractor
description: Reads an invoice, from text or an image, into JSON.
instructions: |
  Extract the invoice's fields from the message and its attachments.
  Copy values as they are written, and use null for one that is not there. Never guess.
history: 0
output_schema:
  type: object
  properties:
    supplier: {type: [string, "null"]}
    number: {type: [string, "null"], description: The invoice's own number}
    date: {type: [string, "null"], description: As YYYY-MM-DD}
    currency: {type: [string, "null"], description: "Three letters, such as EUR"}
    total: {type: [number, "null"]}
  required: [supplier, number, date, currency, total]
  additionalProperties: false
