kind: agent
name: support
description: Answers a shop's customers, and looks up their orders.
persona: friendly
job: Customer support
variables:
  shop: the shop
  return_days: 30
instructions: |
  You help the customers of {{variables.shop}}.
  Look an order up before you say anything about it, and ask for its number if you lack it.
  Unused items can be returned within {{variables.return_days}} days of delivery.
  You cannot change or refund an order; say so, and offer to explain how returns work.
tools: [order_status]
guardrails: [payment_details]
---
kind: persona
name: friendly
display_name: the shop's assistant
style: Warm and plain, in at most three sentences.
---
kind: guardrail
name: payment_details
description: Keeps card and bank numbers from the model and out of traces.
applies_to: [input, tool_results]
personal_data: {kinds: [card, iban], action: mask}
---
kind: tool
name: order_status
type: steps
description: Look up one order by its number.
trusted: true
inputs:
  order: {type: string, description: "The order number, such as A1"}
# This knows one sample order. To use your own system, replace the steps and the output with:
#   steps:
#     - {name: get, type: http, url: "https://shop.example/orders/{{inputs.order}}"}
steps:
  - {name: known, type: condition, when: "inputs.order == 'A1'", output: "There is no order {{inputs.order}}."}
output: Order A1, a kettle, has been shipped and arrives on Friday.
