package app_test

var dataRoutes = []route{
	{call: "GET /knowledge/{name}", least: viewer, at: ourRow[:1], outsider: 404},
	{call: "POST /knowledge/{name}/search", least: viewer, at: ourRow[:1], body: `{"query": "a"}`, outsider: 404},
	{call: "POST /knowledge/{name}/refresh", least: builder, at: ourRow[:1], status: 422, outsider: 404},
	{call: "GET /knowledge/{name}/documents", least: viewer, at: ourRow[:1], outsider: 404},
	{call: "POST /knowledge/{name}/documents", least: builder, at: ourRow[:1], body: newDocument, outsider: 404},
	{call: "POST /knowledge/{name}/preview", least: builder, at: ourRow[:1], body: newDocument, outsider: 404},
	{call: "GET /knowledge/{name}/tables/{table}/rows", least: builder, at: ourRow[:2], outsider: 404},
	{call: "POST /knowledge/{name}/tables/{table}/rows", least: builder, at: ourRow[:2], body: `{"cells": {"id": 2}}`, outsider: 404},
	{call: "PUT /knowledge/{name}/tables/{table}/rows/{id}", least: builder, at: ourRow, body: `{"cells": {"id": 1}}`, outsider: 404},
	{call: "DELETE /knowledge/{name}/tables/{table}/rows/{id}", least: builder, at: ourRow, outsider: 404},
	{call: "GET /knowledge/{name}/documents/{document}", least: builder, at: ourRow[:2], outsider: 404},
	{call: "DELETE /knowledge/{name}/documents/{document}", least: builder, at: ourRow[:2], outsider: 404},
	{call: "GET /end-users", least: builder},
	{call: "GET /end-users/{user}", least: builder, at: ourMemory[:1]},
	{call: "PUT /end-users/{user}/memories/{id}", least: builder, at: ourMemory, body: `{"text": "new"}`, outsider: 404},
	{call: "DELETE /end-users/{user}/memories/{id}", least: builder, at: ourMemory, outsider: 404},
	{call: "POST /end-users/{user}/memories", least: builder, at: ourMemory[:1], body: `{"text": "new"}`},
	{call: "PATCH /end-users/{user}/fields", least: builder, at: ourMemory[:1], body: `{"new": 1}`},
	{call: "PUT /end-users/{user}/fields", least: builder, at: ourMemory[:1], body: `{"new": 2}`},
	{call: "DELETE /end-users/{user}", least: builder, at: ourMemory[:1]},
}
