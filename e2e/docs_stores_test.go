package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
	"beadle/internal/contracts/connection/connectiontest"
)

// The walks of the pages on outside search and warehouses.

// renamed lets a stand-in serve a page that has other names for things. Each pair is the page's and the stand-in's.
func renamed(answer storeAnswer, pairs ...string) storeAnswer {
	var back []string
	for i := 0; i < len(pairs); i += 2 {
		back = append(back, `"`+pairs[i+1]+`":`, `"`+pairs[i]+`":`)
	}
	return func(r *http.Request, body gjson.Result) (int, any) {
		there := strings.NewReplacer(pairs...)
		r.URL.Path, r.URL.RawPath = there.Replace(r.URL.Path), there.Replace(r.URL.RawPath)
		status, given := answer(r, gjson.Parse(there.Replace(body.Raw)))
		if text, is := given.(string); is {
			return status, text
		}
		return status, strings.NewReplacer(back...).Replace(asJSON(given))
	}
}

func walkRetrievers(t *testing.T, p *docPage) {
	const found = "a return is paid within thirty days"
	finds := func(base, text string) {
		t.Helper()
		contains(t, p.Do("POST /api/v1/knowledge/"+base+"/search", object{"query": "When is a return paid?", "user": "u1"}).OK().Body, text)
		p.worked("knowledge/" + base)
	}
	q := &qBusiness{corpus: keptCorpus()}
	q.life.Store(3600)
	identity := standIn(t, q.answer)
	p.secret("KEY", storeKey)
	p.onAWS(amazonWith(t, map[string]string{
		"bedrock": standIn(t, renamed(bedrockBases(), "ABCDE12345", "VECTORS123", "product", "lang", "kettle", "en")), "sts": identity, "sso-oauth": identity, "qbusiness": identity,
	}))
	p.Apply(p.embedding("titan") + p.embedding("azure-embeddings"))
	p.secret("AZURE_SEARCH_KEY", storeKey)
	p.secret("PINECONE_KEY", storeKey)
	p.vendors["pinecone"] = standIn(t, renamed(pinecone("records"), "tickets", "records", "support", "help desk"))
	p.swap("eu-central-1", "eu-west-1", "us-east-1", "us-west-2", "tenant: acme", "tenant: t1", "66666666-7777-8888-9999-000000000000", qID,
		"https://acme.search.windows.net", standIn(t, renamed(azureSearch(), "contracts", "handbook", "chunk", "text", "text_vector", "embedding", "group_ids", "acl")),
		"https://search.example:9200", standIn(t, (&openSearch{}).answer))
	p.apply("type: bedrock", "type: qbusiness", "type: azure-search", "type: pinecone", "type: opensearch", "name: remember")
	link := must2(url.Parse(gjson.Get(p.Do("POST /api/v1/knowledge/intranet/connect", object{"user": "u1"}).OK().Body, "url").Str))(t)
	p.Do(fmt.Sprintf("GET /api/v1/oauth/callback?state=%s&code=%x", link.Query().Get("state"), `["u1"]`), nil).OK()
	for _, base := range []string{"manuals", "intranet", "contracts", "tickets"} {
		finds(base, found)
	}
	concluded(t, p.run("flow/remember", "My return was paid.", "user", "u1"))
	finds("notes", "My return was paid.")
	failed(t, p.run("flow/remember", "My return has no user."), "readers is empty")
	lacks(t, "what another finds", p.Do("POST /api/v1/knowledge/notes/search", object{"query": "return", "user": "u2"}).OK().Body, "My return")

	database := corpusTable(t, `CREATE SCHEMA help; CREATE SCHEMA insurance;
		CREATE VIEW help.chunks AS SELECT text AS content, embedding, document AS source, acl AS readers FROM spread;
		CREATE VIEW langchain_pg_embedding AS SELECT text AS document, embedding, jsonb_build_object('source', document) AS cmetadata, 1 AS collection_id FROM spread WHERE acl IS NULL;
		CREATE VIEW insurance.claim_chunks AS SELECT id AS "TD_ID", text AS content, embedding AS vector_index, lang AS region FROM spread WHERE acl IS NULL;`)
	p.secret("DB", database)
	p.Apply(fmt.Sprintf(`{kind: connection, name: warehouse, type: postgres, url: "{{secrets.DB}}"}
---
{kind: connection, name: blog, type: postgres, url: "{{secrets.DB}}"}
---
{kind: connection, name: vantage, type: teradata, url: %q, system: local, user: dbc, password: "{{secrets.KEY}}"}`, standIn(t, teradataOn(t, database))))
	p.apply("name: handbook", "name: articles", "name: claims")
	lacks(t, "what staff find", p.sh("knowledge test", found), "board-")
	for _, base := range []string{"handbook", "articles", "claims"} {
		finds(base, found)
	}
}

// oneTable answers as Snowflake does for a database with one table. A statement's handle says what it asks.
func oneTable(r *http.Request, body gjson.Result) (int, any) {
	rows := map[string][]any{
		"CURRENT_VERSION": {"9.1", "SALES", "REPORTING", "0"}, "42": {"42"}, "KEYS": nil,
		"information_schema": {"PUBLIC", "PUBLIC", "ORDERS", nil, "TOTAL", nil, "YES", "NUMBER", nil, "12", "2"},
	}
	for handle, row := range rows {
		if body.Get("warehouse").Str == "REPORTING" && strings.Contains(body.Get("statement").Str, handle) && (handle != "42" || body.Get("timeout").Int() > 100) {
			return http.StatusAccepted, object{"statementHandle": handle}
		} else if strings.HasSuffix(r.URL.Path, "/"+handle) {
			columns := strings.Repeat(`{"name": "C", "type": "text"},`, max(len(row), 1))
			return http.StatusOK, fmt.Sprintf(`{"resultSetMetaData": {"rowType": [%s], "partitionInfo": [{}]}, "data": [%s]}`,
				strings.TrimSuffix(columns, ","), strings.TrimPrefix(asJSON(row), "null"))
		}
	}
	return http.StatusBadRequest, object{"message": body.Raw}
}

// The adapters' own stand-ins run real SQL, but only in their packages. These give one row, to the settings that the page has.
func walkWarehouses(t *testing.T, p *docPage) {
	var dialled atomic.Int64
	socket := connectiontest.Listen(t, func(net.Conn) { dialled.Add(1) })
	p.Apply(awsAt(p.shop.URL))
	p.swap("https://myorg-myaccount.snowflakecomputing.com", standIn(t, oneTable),
		"sqlserver://reader:{{secrets.ERP_PASSWORD}}@erp.example", "sqlserver://reader:{{secrets.ERP_PASSWORD}}@"+socket,
		"oracle://reader:{{secrets.LEDGER_PASSWORD}}@ledger.example:2484", "oracle://reader:{{secrets.LEDGER_PASSWORD}}@"+socket)
	p.apply("snowflake", "sqlserver", "type: oracle", "redshift", "athena", "databricks", "type: teradata")
	p.sh("catalog read", "Snowflake 9.1")
	contains(t, p.shell("beadle catalog search sales total"), "ORDERS")
	concluded(t, p.run("tool/query", object{"sql": "SELECT 42"}), "42")
	p.haveRun("tool/query", "connection/sales")

	query := func(connection, sql string) apptest.Run {
		p.Apply("{kind: tool, name: other, type: sql, connection: " + connection + "}")
		p.worked("connection/" + connection)
		return p.run("tool/other", object{"sql": sql})
	}
	for connection, sql := range map[string]string{"erp": "SELECT dbo.fiscal_year(1)", "ledger": "SELECT 42 FROM dual"} {
		before := dialled.Load()
		failed(t, query(connection, sql))
		equal(t, connection+" was dialled", dialled.Load() > before, true)
	}

	const teradata = `{"sessionId": 1, "id": 2, "queryState": "RESULT_SET_READY", "results": [{"resultSet": true, "columns": [{"name": "n", "type": "INTEGER"}], "data": [[42]]}]}`
	const databricks = `{"statement_id": "s", "status": {"state": "SUCCEEDED"}, "manifest": {"schema": {"columns": [{"name": "n", "type_name": "INT"}]}}, "result": {"data_array": [["42"]]}}`
	for path, body := range map[string]string{
		"/systems/local/sessions": teradata, "/systems/local/queries": teradata, "/systems/local/queries/2": teradata, "/systems/local/queries/2/results": teradata,
		"/oidc/v1/token": `{"access_token": "of-databricks", "token_type": "Bearer"}`, "/api/2.0/sql/statements": databricks, "/api/2.0/sql/statements/s": databricks,
		"/": `{"Id": "s", "Status": "FINISHED", "SubStatements": [` + strings.Repeat(`{"Id": "s:1", "Status": "FINISHED", "HasResultSet": true},`, 5) + `{}],
			"ColumnMetadata": [{"name": "n", "typeName": "int4"}], "Records": [[{"longValue": 42}]],
			"QueryExecutionId": "q", "QueryExecution": {"Status": {"State": "SUCCEEDED"}, "StatementType": "DML"},
			"ResultSet": {"ResultSetMetadata": {"ColumnInfo": [{"Name": "n", "Type": "integer"}]}, "Rows": [{"Data": [{"VarCharValue": "n"}]}, {"Data": [{"VarCharValue": "42"}]}]}}`,
	} {
		p.answer(path, body)
	}
	for connection, sent := range map[string][]string{
		"events": {`"WorkgroupName":"analytics"`, `"Database":"events"`}, "lake": {`"Database":"logs"`, `"OutputLocation":"s3://my-results/beadle/"`},
		"lakehouse": {`"warehouse_id":"1234567890abcdef"`, `"catalog":"main"`}, "vantage": {`"defaultDatabase":"sales"`},
	} {
		concluded(t, query(connection, "SELECT 42"), "[[42]]")
		contains(t, fmt.Sprint(p.shop.Changes()), sent...)
	}
}
