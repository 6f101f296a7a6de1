kind: prompt
name: sort_message
model: main
temperature: 0
text: |
  Who should answer this message from a customer?

  {{input}}
output_schema: # which lets a provider hold even a small model to these
  type: object
  properties:
    route: {type: string, enum: [billing, technical, general]}
  required: [route]
  additionalProperties: false
---
kind: agent
name: helper
model: main
instructions: You help the customers of a small shop. Be brief.
---
kind: flow
name: triage
description: Sends each message of a chat to the agent that suits it.
trigger: {type: chat, history: 20}
nodes:
  route: {type: router, use: sort_message}
  billing:
    type: agent
    use: helper
    job: Billing
    instructions: Answer questions about invoices and payments. Invoices go out on the first of the month, and are due in 30 days.
  technical:
    type: agent
    use: helper
    job: Technical support
    instructions: Help with faults, one step at a time. If the customer asks for a person, call escalate.
    branches:
      escalate:
        description: Leaves the problem for a person.
        inputs: {summary: {type: string, description: The problem in one sentence}}
  general: {type: agent, use: helper}
  noted: {type: set, context: {escalations: "{{args.summary}}"}, extend: true, input: I have noted this for a colleague.}
edges:
  - {from: start, to: route}
  - {from: route, to: billing, description: "Invoices, payments and refunds"}
  - {from: route, to: technical, description: Something does not work}
  - {from: route, to: general, description: Anything else, default: true}
  - {from: technical, to: noted, branch: escalate}
  - {from: billing, to: end}
  - {from: technical, to: end}
  - {from: general, to: end}
  - {from: noted, to: end}
