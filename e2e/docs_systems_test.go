package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/tidwall/gjson"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/tiff"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

// The walks of the pages on companies' systems.

func served(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// anyBucket returns the address of an S3 that has every bucket that it is asked for.
func anyBucket(t *testing.T) string {
	return served(t, gofakes3.New(s3mem.New(), gofakes3.WithAutoBucket(true)).Server())
}

// withArchive defines the bucket archive, which several pages take from the one on AWS, and a tool for its files.
func (p *docPage) withArchive() {
	p.Apply(fmt.Sprintf("{kind: connection, name: archive, type: s3, bucket: archive, endpoint: %q, %s}\n---\n"+
		"{kind: tool, name: archive, type: files, connection: archive}", anyBucket(p.t), testKeys))
}

// amazonWith returns the address of an AWS that hands each request to the service that it is signed for.
func amazonWith(t *testing.T, services map[string]string) string {
	return served(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, address := range services {
			if to, err := url.Parse(address); err == nil && strings.Contains(r.Header.Get("Authorization"), "/"+name+"/aws4_request") {
				(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(to) }}).ServeHTTP(w, r)
				return
			}
		}
		http.Error(w, "nothing stands in for "+r.Header.Get("Authorization"), http.StatusBadRequest)
	}))
}

// always returns the address of a service with one answer, which has the members that any of its operations gives.
func always(t *testing.T, body string) string {
	return standIn(t, func(*http.Request, gjson.Result) (int, any) { return http.StatusOK, body })
}

func walkAWS(t *testing.T, p *docPage) {
	needPython(t)
	store := anyBucket(t)
	p.vendors["aws"] = amazonWith(t, map[string]string{
		"s3": store, "lambda": p.shop.URL, "bedrock-agentcore": served(t, newAgentCore(t)),
		"sts": always(t, "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>of-the-role</SecretAccessKey><Expiration>"+
			time.Now().Add(time.Hour).Format(time.RFC3339)+"</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>"),
		"transcribe": always(t, `{"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED", "Transcript": {"TranscriptFileUri": "`+p.shop.URL+`/transcript"}}}`),
		"nova-act":   always(t, `{"workflowRunId": "r", "sessionId": "s", "actId": "a", "stepId": "1", "calls": [{"callId": "a", "name": "return", "input": ["It is open."]}]}`),
	})
	p.swap("https://storage.example.com", store, "region=eu-central-1'", "region=eu-central-1&endpoint="+store+"'")
	p.env = append(p.env, "AWS_ACCESS_KEY_ID=server", "AWS_SECRET_ACCESS_KEY=of-the-server")
	p.sh("--files")
	bucket := apptest.NewClient(t, store, "").With("Authorization", "")
	bucket.Do("PUT /acme-archive/sales/handbook/returns.md", returnsPolicy).OK()
	bucket.Do("PUT /documents/a.md", "Elsewhere.").OK()

	p.secret("AWS_KEY_ID", "OWN")
	p.apply("type: aws", "type: s3", "type: lambda", "transcribe", "agentcore")
	apptest.Eventually(t, "the bucket to be read", func() bool {
		return strings.Contains(p.Do("POST /api/v1/knowledge/handbook/search", object{"query": "items"}).OK().Body, returnsPolicy)
	})
	p.worked("knowledge/handbook", "connection/archive")
	p.Apply("{kind: tool, name: read, type: reader, connection: compatible, speech: {model: ears}}")
	answered(t, p.run("tool/read", object{"path": "a.md"}), "Elsewhere.")

	p.Apply("{kind: tool, name: hear, type: reader, speech: {model: ears}}\n---\n{kind: tool, name: files, type: files}")
	p.answer("/transcript", `{"results": {"transcripts": [{"transcript": "Good morning"}]}}`)
	answered(t, p.run("tool/hear", object{}, "files", []object{{"file_name": "a.wav", "file_content": apptest.Recording("")}}), "Good morning")
	concluded(t, p.run("tool/files", object{"action": "write", "path": "a.md", "content": "Kept."}))
	contains(t, bucket.Do("GET /acme-beadle", nil).OK().Body, "<Key>files/")

	concluded(t, p.run("tool/quote", object{"region": "eu", "sku": "A1", "quantity": 2}))
	sent := p.shop.Changes()[0]
	contains(t, sent.Path+sent.Body+sent.Header.Get("Authorization"), "/functions/pricing", `"quantity":2`, `"region":"eu"`, "Credential=ROLE/", "/eu-central-1/")
	p.worked("connection/aws")
	concluded(t, p.run("tool/code", python("6 * 7")), "42")
	needBrowser(t)
	p.answer("/", "<html><p>Open")
	concluded(t, p.run("tool/web", object{"url": p.shop.URL, "task": "Is it open?"}), "It is open.")
}

// scanOf returns a TIFF file that shows a line of text.
func scanOf(t *testing.T, line string) string {
	face := must2(opentype.NewFace(must2(opentype.Parse(goregular.TTF))(t), &opentype.FaceOptions{Size: 12, DPI: 300}))(t)
	sheet := image.NewGray(image.Rect(0, 0, 900, 150))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: sheet, Src: image.Black, Face: face, Dot: fixed.P(50, 90)}).DrawString(line)
	var file strings.Builder
	must(t, tiff.Encode(&file, sheet, nil))
	return file.String()
}

func walkReading(t *testing.T, p *docPage) {
	p.Apply(awsAt(amazonWith(t, map[string]string{
		"s3": anyBucket(t), "textract": always(t, `{"JobId": "j", "JobStatus": "SUCCEEDED", "Blocks": [`+textractPage(1, "Scanned by Textract")+`]}`),
	})))
	p.apply("type: textract")
	report := documenttest.PDF(documenttest.Text(72, 700, 10, "Sales rose"))
	p.write("report.pdf", report)
	contains(t, p.shell("beadle ingest contracts report.pdf; beadle search contracts scanned"), "Scanned by Textract")
	p.worked("knowledge/contracts", "connection/scans")
	p.answer("/general/v0/general", `[{"type": "Title", "text": "Prices", "metadata": {"page_number": 1}}]`)
	p.Apply("{kind: tool, name: read, type: reader, ocr: {service: partitions}}")
	concluded(t, p.readFile("a.rtf", `{\rtf1 Prices}`), "# Prices")

	must2(otherProgram(t, nil, "", "tesseract", "--version"))(t)
	p.write("scan.tiff", scanOf(t, "Write to ann@example.com"))
	p.swap("eng,deu", "eng") // the one that comes with Tesseract
	p.sh("beadle extract", "Sales rose", "Write to [email]")
}

func walkGraphs(t *testing.T, p *docPage) {
	graph := apptest.NewGraph(t, "")
	p.given(extracting, awsAt(graph.URL))
	p.swap("https://graph.example:7473", graph.URL, "https://acme.cluster-ro-abc123.eu-west-1.neptune.amazonaws.com:8182", graph.URL+"\nregion: eu-west-1")
	p.apply("type: neo4j", "type: neptune", "name: learn")
	p.sh("connection test", "5.26", "Person")
	contains(t, string(graph.Sent("p.role")[0].Parameters), "Ann")
	concluded(t, p.call("directory", "ask_graph", p.take("queryNodes")), `"columns"`)
	equal(t, "the question is embedded", gjson.GetBytes(graph.Sent("queryNodes")[0].Parameters, "vector.#").Int() > 0, true)
	for _, name := range []string{"supply", "similar"} {
		p.Apply("{kind: tool, name: other, type: graph, connection: " + name + "}")
		concluded(t, p.run("tool/other", object{"cypher": "RETURN $x", "parameters": object{"x": name}}), name)
		p.haveRun("connection/" + name)
	}

	concluded(t, p.run("flow/learn", "Ann Lee works at Acme."))
	contains(t, p.model.Last().Body, "Use only the types Person")
	contains(t, asJSON(graph.Sent("MERGE")), regexp.MustCompile(`\w+`).FindAllString(p.take("(:Entity"), -1)...)
}

func walkBusiness(t *testing.T, p *docPage) {
	org, sap := apptest.NewSalesforce(t, map[string]string{"Open deals by quarter": matrix}), apptest.NewSAP(t, 2, "")
	p.swap("https://example.my.salesforce.com", org.URL, "3MVG9example", "app",
		"https://erp.example/sap/opu/odata/sap/API_SALES_ORDER_SRV", sap.URL, "BEADLE", "clerk", "A_SalesOrder, A_SalesOrderItem", "Orders")
	p.apply("type: salesforce", "type: odata", "kind: catalog")
	org.Records.Store(new(`{"Name": "Ann Lee", "Account": {"Name": "Acme"}}`))
	p.sh("tool test crm", "Ann Lee", "Acme")
	equal(t, "the query", org.Last(), "SELECT Name,Account.Name FROM Contact LIMIT 5")
	concluded(t, p.run("tool/reports", object{"sql": p.take("Open deals")}), `["Won",0.3]`)
	p.sh("catalog read")
	contains(t, p.shell("beadle catalog search crm-objects sales"), "AnnualRevenue")
	p.worked("catalog/crm-objects")

	orders := func(sql string) apptest.Run { return p.run("tool/orders", object{"sql": sql}) }
	concluded(t, orders(threeOrders))
	p.shows(`"columns"`, orders("SELECT ID, Total FROM Orders WHERE ID <= 2"))
	p.given(apptest.Obedient)
	p.Apply(offering("orders"))
	contains(t, p.Asked(p.call("support", "orders", `{"sql": "UPDATE Orders SET Status = 'paid' WHERE ID <= 3"}`)).Reason, strings.TrimSpace(p.take("will be updated")))
	deletion := p.Asked(p.call("support", "orders", `{"sql": "DELETE FROM Orders WHERE ID <= 3"}`))
	concluded(t, orders("UPDATE Orders SET Status = 'held' WHERE ID = 2"))
	p.shows("affected_rows", p.Approve(deletion))
}

func walkSQL(t *testing.T, p *docPage) {
	database := apptest.BlankPostgres(t).URL
	apptest.Exec(t, database, `CREATE TABLE customers (id bigint PRIMARY KEY);
		CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint REFERENCES customers, total numeric(12, 2), placed date);
		INSERT INTO orders VALUES (9007199254740993, NULL, 19.90, '2026-05-01')`)
	p.given(apptest.Obedient)
	p.apply("type: postgres")
	p.swap("--host db.example", "--host 127.0.0.1", "postgres://reader:PASSWORD@db.example/shop", database)
	p.typed = database + "\n"
	p.sh("secret set", "PostgreSQL", "[[1]]")
	p.apply("kind: agent")
	p.shows(`"columns"`, p.call("analyst", "query", `{"sql": "SELECT id, total FROM orders"}`))

	p.apply("kind: catalog")
	concluded(t, p.call("analyst", "shop", `{"query": "revenue last year"}`), "In euros, with tax", "SELECT sum(total)")
	example := gjson.Get(p.Do("GET /api/v1/definitions/catalog/shop", nil).OK().Body, "spec.examples.0.sql")
	concluded(t, p.run("tool/query", object{"sql": json.RawMessage(example.Raw)}), "[[19.90]]")
}
