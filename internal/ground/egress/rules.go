package egress

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"
)

// Refused is the error for a destination that the rules do not let a request reach.
type Refused struct {
	// Host is the name or address that was asked for.
	Host string
	// Addr is the address that was judged.
	Addr netip.Addr
	// Public says that the address is public, and was refused only because the request was plain HTTP.
	Public bool
}

func (e *Refused) Error() string {
	advice := "start the server with --allow-net " + e.Host
	if e.Public {
		return fmt.Sprintf("plain HTTP to %s is not allowed; use https, or %s", e.Host, advice)
	}
	where := e.Host
	if addr := e.Addr.String(); addr != e.Host {
		where += " (" + addr + ")"
	}
	return fmt.Sprintf("%s is not a public address, so it is not allowed; to reach it, %s", where, advice)
}

// rules say which destinations may be reached.
type rules struct {
	ranges []netip.Prefix
	hosts  []string
	public func(netip.Addr) bool
}

// A route is an address that passed the rules.
type route struct {
	addr   netip.Addr
	opened bool // by the operator, and so dialled without the proxy
}

// hostName wants a letter in the last label, which tells a name from a mistyped address.
var hostName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-z0-9_-]+\.)*[0-9_-]*[a-z][a-z0-9_-]*$`) })

func newRules(allow []string) (rules, error) {
	guardian := ssrf.New()
	r := rules{public: func(addr netip.Addr) bool { return guardian.SafeAddr(addr) == nil }}
	for _, entry := range allow {
		entry = strings.TrimSpace(entry)
		if prefix, ok := parseRange(entry); ok {
			r.ranges = append(r.ranges, prefix)
		} else if name := canonical(entry); hostName().MatchString(name) {
			r.hosts = append(r.hosts, name)
		} else if entry != "" {
			return r, fmt.Errorf("%q is not a range, address or host name; write it like "+
				"10.0.0.0/8, 10.1.2.3 or db.internal, with no scheme, port, path or wildcard", entry)
		}
	}
	return r, nil
}

func parseRange(s string) (netip.Prefix, bool) {
	if addr, err := netip.ParseAddr(s); err == nil {
		addr = addr.Unmap()
		return netip.PrefixFrom(addr, addr.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(s)
	if prefix = prefix.Masked(); prefix.Addr().Is4In6() {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix, err == nil
}

// judge returns the routes by which host, which resolved to addrs, may be reached. When there is none,
// the error is a [*Refused].
func (r rules) judge(host string, addrs []netip.Addr, encrypted bool) ([]route, error) {
	var routes []route
	var refused *Refused
	for _, addr := range addrs {
		addr = addr.Unmap()
		if opened, public := r.opens(host, addr), r.public(addr.WithZone("")); opened || public && encrypted {
			routes = append(routes, route{addr, opened})
		} else {
			refused = cmp.Or(refused, &Refused{Host: host, Addr: addr, Public: public})
		}
	}
	if len(routes) == 0 {
		return nil, cmp.Or(refused, &Refused{Host: host})
	}
	return routes, nil
}

func (r rules) opens(host string, addr netip.Addr) bool {
	bare := addr.WithZone("") // no prefix contains an address that has a zone
	return slices.Contains(r.hosts, canonical(host)) || slices.ContainsFunc(r.ranges, func(p netip.Prefix) bool { return p.Contains(bare) })
}

// canonical returns the one spelling by which host names are compared.
func canonical(host string) string {
	return strings.TrimSuffix(strings.ToLower(toASCII(host)), ".")
}

// toASCII spells an international name as net/http does before it dials.
func toASCII(host string) string {
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		if name, err := idna.Lookup.ToASCII(host); err == nil {
			return name
		}
	}
	return host
}
