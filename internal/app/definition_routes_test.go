package app_test

var definitionRoutes = []route{
	{call: "GET /me", least: viewer},
	{call: "GET /projects", least: viewer},
	{call: "GET /schema", least: viewer},
	{call: "GET /templates", least: viewer},
	{call: "GET /providers", least: viewer},
	{call: "GET /cron", least: viewer, status: 422},
	{call: "POST /templates/{template}", least: builder, at: []string{"none"}, body: `{"name": "made"}`, status: 404},
	{call: "GET /export", least: viewer},
	{call: "GET /definitions", least: viewer},
	{call: "GET /definitions/{kind}/{name}", least: viewer, at: ourAgent, outsider: 404},
	{call: "GET /definitions/{kind}/{name}/versions", least: viewer, at: ourAgent, outsider: 404},
	{call: "GET /definitions/{kind}/{name}/diff", least: viewer, at: ourAgent, outsider: 404},
	{call: "GET /definitions/{kind}/{name}/draft", least: viewer, at: ourAgent, outsider: 404},
	{call: "POST /definitions/{kind}/{name}/draft/publish", least: builder, at: ourAgent, outsider: 404},
	{call: "PUT /definitions/{kind}/{name}/draft", least: builder, at: []string{"agent", "new"}, body: `{"source": "x"}`},
	{call: "DELETE /definitions/{kind}/{name}/draft", least: builder, at: []string{"agent", "ours_draft"}, outsider: 404},
	{call: "POST /apply", least: builder, body: "{kind: agent, name: new, model: main}", outsider: 422},
}
