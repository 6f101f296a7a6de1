// Package odata connects a service that speaks OData 2 or 4, as SAP's do, and is the tool that runs SQL on one.
package odata

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
)

// Spec defines a connection to one OData service.
type Spec struct {
	service.Site
	service.Login
	Params  schema.Map[schema.Scalar] `json:"params,omitempty" form:"common" doc:"URL parameters that go with every request, such as sap-client. They may hold secrets."`
	Headers schema.Map[schema.Scalar] `json:"headers,omitempty" doc:"Headers that go with every request, such as an API key. They may hold secrets."`

	net    egress.Sender
	models service.Memo[*metadata]
}

// Variant is the connection type odata.
func Variant(net egress.Sender) definition.Variant {
	return definition.Variant{
		Name: "odata", Doc: "An OData service of version 2 or 4, such as SAP's.",
		New: func() definition.Spec { return &Spec{net: net} },
	}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	s.CheckSite(c)
	s.CheckLogin(c)
	if strings.HasSuffix(s.URL, "$metadata") {
		c.At("url").Errorf("must be the service's root, without $metadata")
	}
	for _, p := range s.Params {
		if c.At("params", p.Key).Template(string(p.Value), "secrets"); p.Key == "" || p.Key[0] == '$' {
			c.At("params", p.Key).Errorf("must have a name that does not start with $; those come from the statement")
		}
	}
	for _, h := range s.Headers {
		if c.At("headers", h.Key).Template(string(h.Value), "secrets"); !httpguts.ValidHeaderFieldName(h.Key) {
			c.At("headers", h.Key).Errorf("is not the name of a header")
		}
	}
}

// Test implements [connection.Connection].
func (s *Spec) Test(ctx context.Context, access *connection.Access) (connection.Finding, error) {
	v, err := s.describe(ctx, access, 0)
	if err != nil {
		return connection.Finding{}, err
	}
	return connection.Finding{Found: fmt.Sprintf("an OData %d service with %d entity sets", v.version(), len(v.sets))}, nil
}
