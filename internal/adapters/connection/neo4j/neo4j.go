// Package neo4j connects Neo4j through its Query API, which unlike its driver can go through the guard.
package neo4j

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/graph"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
)

// Spec defines a connection to Neo4j.
type Spec struct {
	service.Site
	Database string `json:"database,omitempty" default:"neo4j" pattern:"^[A-Za-z0-9][A-Za-z0-9._-]*$" form:"common" doc:"The database on that server."`
	service.Login

	net egress.Sender
}

// Variant is the connection type neo4j.
func Variant(net egress.Sender) definition.Variant {
	return definition.Variant{
		Name: "neo4j", Doc: "A Neo4j graph, at its HTTP address.",
		New: func() definition.Spec { return &Spec{Database: "neo4j", net: net} },
	}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	if strings.HasPrefix(s.URL, "neo4j") || strings.HasPrefix(s.URL, "bolt") {
		c.At("url").Errorf("is the driver's address; give the HTTP one, which is https://HOST for Aura, and otherwise usually on port 7473 or 7474")
	} else {
		s.CheckSite(c)
	}
	s.CheckLogin(c)
}

var dialect = graph.Dialect{
	Name: "Neo4j Cypher", Key: "beadle_id", Properties: "[k IN keys(x) | [k, valueType(x[k])]]",
	Procedures: []string{
		"db.index.vector.queryNodes", "db.index.vector.queryRelationships", "db.index.fulltext.queryNodes", "db.index.fulltext.queryRelationships",
		"db.labels", "db.relationshipTypes", "db.propertyKeys", "db.schema.*",
	},
}

// Dialect implements [graph.Graph].
func (*Spec) Dialect() *graph.Dialect { return &dialect }

// Test implements [connection.Connection].
func (s *Spec) Test(ctx context.Context, access *connection.Access) (finding connection.Finding, err error) {
	err = graph.Read(ctx, s, access, "CALL dbms.components() YIELD versions, edition RETURN versions[0] AS version, edition LIMIT 1",
		func(row map[string]gjson.Result) {
			finding.Found = fmt.Sprintf("Neo4j %s (%s)", row["version"], row["edition"])
		})
	return finding, err
}

// Outline implements [graph.Graph].
func (s *Spec) Outline(ctx context.Context, access *connection.Access) (o graph.Outline, err error) {
	err = graph.Read(ctx, s, access, "RETURN COLLECT { CALL db.labels() YIELD label RETURN label } AS labels, "+
		"COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } AS types",
		func(row map[string]gjson.Result) {
			o.Labels, o.Types = graph.Texts(row["labels"]), graph.Texts(row["types"])
		})
	if err != nil {
		return o, err
	}
	err = graph.Read(ctx, s, access, "SHOW INDEXES YIELD name, type, labelsOrTypes, properties, options ORDER BY name "+
		"WHERE type IN ['VECTOR', 'FULLTEXT'] RETURN * LIMIT 50", func(row map[string]gjson.Result) {
		line := fmt.Sprintf("%s index %.100q on %.200s %.200s", row["type"], row["name"].Str, row["labelsOrTypes"].Raw, row["properties"].Raw)
		if size := row["options"].Get(`indexConfig.vector\.dimensions`); size.Exists() {
			line += fmt.Sprintf(", of %s dimensions", size)
		}
		o.Indexes = append(o.Indexes, line)
	})
	if service.Failure(err).Code == forbidden { // the role reader may not list them
		return o, nil
	}
	return o, err
}

const (
	forbidden  = "Neo.ClientError.Security.Forbidden"
	constraint = "CREATE CONSTRAINT beadle_entity IF NOT EXISTS FOR (n:" + graph.EntityLabel + ") REQUIRE n.beadle_id IS UNIQUE"
)

// Prepare implements [graph.Graph]. Without the constraint, MERGE takes no lock for a node that is not there yet.
func (s *Spec) Prepare(ctx context.Context, access *connection.Access) error {
	made := false
	err := graph.Read(ctx, s, access, "SHOW CONSTRAINTS YIELD type, labelsOrTypes, properties WHERE labelsOrTypes = ['"+graph.EntityLabel+"'] "+
		"AND properties = ['beadle_id'] AND (type CONTAINS 'UNIQUE' OR type CONTAINS 'KEY')", func(map[string]gjson.Result) { made = true })
	if err == nil && !made {
		err = s.Run(ctx, access, graph.Statement{Text: constraint, Writes: true}, nil)
	}
	if service.Failure(err).Code == forbidden {
		return fmt.Errorf("%w. Let the account SHOW CONSTRAINTS, and either let it make them or run: %s", err, constraint)
	}
	return err
}
