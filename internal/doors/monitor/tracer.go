package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"beadle/internal/ground/egress"
	"beadle/internal/ground/id"
	"beadle/internal/ground/secret"
)

// farewell is how long a stopping node waits for its collector.
const farewell = 2 * time.Second

// tracer sends the journal's steps as spans.
type tracer struct {
	trace.Tracer
	provider *sdk.TracerProvider
	secrets  *secret.Vault
}

// traced reports whether the environment asks for traces. The SDK reads the rest of it, but with a mistake in
// these it would send to an address or by a protocol of its own choice.
func traced() (bool, error) {
	setting := func(name string) string {
		return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
	}
	endpoint, exporter := setting("ENDPOINT"), cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp")
	switch u, err := url.Parse(endpoint); {
	case endpoint == "" || exporter == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"):
		return false, nil
	case err != nil || !egress.IsWeb(u):
		return false, errors.New("the OTLP endpoint is not an HTTP address; write OTEL_EXPORTER_OTLP_ENDPOINT as in http://collector:4318")
	case exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %.40q; use otlp or none", exporter)
	}
	if protocol := setting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" && protocol != "http/json" {
		return false, fmt.Errorf("traces cannot be sent by %.40q; set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, "+
			"and use the collector's HTTP port, which is usually 4318", protocol)
	}
	return true, nil
}

// newTracer returns nil if no traces are asked for.
func newTracer(ctx context.Context, c Config) (*tracer, error) {
	if on, err := traced(); !on {
		return nil, err
	}
	seldom := &rate.Sometimes{Interval: time.Minute}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) {
		seldom.Do(func() { c.Log.Warn("cannot send traces; check the collector", "error", err) })
	}))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, fmt.Errorf("setting up traces: %w", err)
	}
	service, err := resource.New(ctx, resource.WithTelemetrySDK(), resource.WithHost(), resource.WithAttributes(
		attribute.String("service.name", "beadle"), attribute.String("service.version", c.Version),
		attribute.String("service.instance.id", id.New("process")),
	), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("check OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	// The batcher's queue is bounded, and drops what does not fit.
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service), sdk.WithIDGenerator(givenIDs{}))
	return &tracer{provider.Tracer("beadle", trace.WithInstrumentationVersion(c.Version)), provider, c.Secrets}, nil
}

func (t *tracer) close() {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	if err := t.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
}
