package egress

import (
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// burstIdle is below the time for which common servers keep an idle connection, the shortest being two seconds.
// So none is closed under a request, which would leave its outcome unknown.
const burstIdle = 1500 * time.Millisecond

// A Burst is for protocols in which every request is a POST. It spares those that come close together
// a connection each, and still sends each at most once. It follows no redirect.
type Burst struct {
	guard      *Guard
	transports map[string]*http.Transport
}

// Burst returns one that obeys the guard's rules.
func (g *Guard) Burst() *Burst {
	b := &Burst{g, map[string]*http.Transport{}}
	for scheme, t := range g.transports {
		b.transports[scheme] = t.Clone()
		b.transports[scheme].IdleConnTimeout = burstIdle
	}
	return b
}

// Do makes one exchange. Its errors are as those of [Guard.Do].
func (b *Burst) Do(req *http.Request) (resp *http.Response, err error) {
	var connected atomic.Bool
	if !onlyReads(req) && (req.Body == nil || req.Body == http.NoBody) { // which a Transport would resend
		return b.guard.Do(req)
	} else if err = check(req); err == nil {
		req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
			GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
		}))
		transports := b.guard.transports
		if values, marked := req.Header[repeatMark]; !marked || values != nil {
			transports, req.GetBody = b.transports, nil // without which a Transport cannot resend a body
		}
		resp, err = transports[req.URL.Scheme].RoundTrip(req)
	}
	if err != nil {
		closeBody(req)
		return nil, &failure{err: err, target: req.URL.RequestURI(), unsent: !connected.Load()}
	}
	return resp, nil
}

// repeatMark is the header by which net/http knows a request that it may resend. With no value, it is not sent.
const repeatMark = "X-Idempotency-Key"

// Repeatable says that a request is safe to send twice, whatever its method. A [Burst] then sends it over
// a connection that is kept for long.
func Repeatable(req *http.Request) { req.Header[repeatMark] = nil }

// Close closes the idle connections.
func (b *Burst) Close() {
	for _, t := range b.transports {
		t.CloseIdleConnections()
	}
}
