// Package widget is the channel for a chat on a web site. Its visitors fetch their messages, through doors/widget.
package widget

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/id"
)

// Spec defines a widget.
type Spec struct {
	channel.Common
	channel.Page
	Origins    []string `json:"origins" min:"1" max:"100" doc:"The sites that may show it, as https://example.com or https://*.example.com."`
	UserSecret string   `json:"user_secret,omitempty" form:"credential" doc:"With which your site signs its users' tokens: 32 bytes or more."`
	Anonymous  bool     `json:"anonymous,omitempty" default:"true" doc:"With false, only a user with a token can chat."`
}

// Variant is the channel type widget.
var Variant = definition.Variant{
	Name: "widget", Doc: "A chat on your web site, by one script tag.",
	New: func() definition.Spec {
		return &Spec{Common: channel.Defaults(), Anonymous: true, Page: channel.Page{
			Look: channel.Look{Title: "Chat", Color: "#1f5fbf", Uploads: true}, AddressLimit: 60, TotalLimit: 600,
		}}
	},
}

// Check implements [definition.Spec].
func (w *Spec) Check(c *definition.Check) {
	if w.CheckCommon(c); w.Target == nil {
		c.Errorf("needs a target: the agent or chat flow that answers")
	}
	if w.UserSecret != "" {
		c.At("user_secret").Password(w.UserSecret)
	} else if !w.Anonymous {
		c.At("anonymous").Errorf("is false, and with no user_secret nobody could chat; add one")
	}
	for i, origin := range w.Origins {
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(origin, "/")))
		if err != nil || !egress.IsWeb(u) || u.String() != u.Scheme+"://"+u.Host ||
			strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
			c.At("origins", i).Errorf("is not an origin; write it as https://example.com or https://*.example.com, with no path")
			continue
		}
		w.Origins[i] = strings.TrimSuffix(u.String(), map[string]string{"http": ":80", "https": ":443"}[u.Scheme]) // as browsers give it
	}
}

// Allows implements [channel.Site].
func (w *Spec) Allows(origin string) bool {
	for _, allowed := range w.Origins {
		scheme, domain, wild := strings.Cut(allowed, "*")
		if origin == allowed || wild && strings.HasPrefix(origin, scheme) && strings.HasSuffix(origin, domain) {
			return true
		}
	}
	return false
}

// minSecret is the length of 128 random bits in hex.
const minSecret = 32

// Visitor implements [channel.Site]. An anonymous visitor's id is the digest of a secret that only their browser has.
func (w *Spec) Visitor(ctx context.Context, a *channel.Access, authorization string) (channel.Visitor, error) {
	switch scheme, proof, _ := strings.Cut(authorization, " "); {
	case scheme == "Bearer":
		return w.signedIn(ctx, a, proof)
	case !w.Anonymous:
		return channel.Visitor{}, channel.Unverified("sign in to use this chat")
	case scheme != "Visitor" || len(proof) < minSecret:
		return channel.Visitor{}, channel.Unverified("send Authorization: Visitor with a random secret of 32 characters or more, or Bearer with a user's token")
	default:
		return channel.Visitor{User: fmt.Sprintf("visitor:%.16x", sha256.Sum256([]byte(a.Project+"/"+a.Name+"/"+proof)))}, nil
	}
}

func (w *Spec) signedIn(ctx context.Context, a *channel.Access, token string) (v channel.Visitor, err error) {
	key, err := a.Key(ctx, w.UserSecret)
	if err != nil {
		return v, err
	} else if len(key) < minSecret {
		return v, channel.Unverified("this chat's user_secret is shorter than 32 bytes, so no token is believed")
	}
	var claims struct {
		jwt.Claims
		Name      string                     `json:"name"`
		Groups    []string                   `json:"groups"`
		Variables map[string]json.RawMessage `json:"variables"`
	}
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.HS256})
	if err == nil {
		err = parsed.Claims([]byte(key), &claims)
	}
	switch {
	case err != nil:
		return v, channel.Unverified("the user's token is not a JWT that was signed with this chat's user_secret, by HS256, with sub as text")
	case claims.Subject == "" || claims.Expiry == nil:
		return v, channel.Unverified("the user's token needs the claims sub and exp")
	case claims.Validate(jwt.Expected{Time: time.Now()}) != nil:
		return v, channel.Unverified("your sign-in has expired; reload the page")
	}
	return channel.Visitor{User: claims.Subject, Name: claims.Name, Groups: claims.Groups, Variables: claims.Variables}, id.Check("sub", claims.Subject)
}
