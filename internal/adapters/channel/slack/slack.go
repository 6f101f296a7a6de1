// Package slack is the channel for a Slack app: direct messages, mentions, and approvals by staff.
package slack

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/definition"
)

// Spec defines a Slack channel.
type Spec struct {
	channel.Common
	channel.Groups
	Token         string          `json:"token" form:"credential" doc:"The app's bot token."`
	SigningSecret string          `json:"signing_secret,omitempty" form:"common,credential" doc:"The app's signing secret. Needed with a target or approvals."`
	ApprovalsIn   string          `json:"approvals,omitempty" form:"common" doc:"A Slack channel, as #name or by its id, in which staff are asked for all of the project's approvals."`
	BaseURL       channel.Service `json:"base_url,omitempty" default:"https://slack.com/api" doc:"Where Slack's API is."`
}

// Variant is the channel type slack.
var Variant = definition.Variant{
	Name: "slack", Doc: "A Slack app, which answers direct messages and mentions.",
	New: func() definition.Spec { return &Spec{Common: channel.Defaults(), BaseURL: "https://slack.com/api"} },
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	s.CheckCommon(c)
	s.BaseURL.Check(c.At("base_url"))
	c.At("token").Credential(s.Token)
	channel.CheckKey(c.At("signing_secret"), s.SigningSecret, s.Target != nil || s.ApprovalsIn != "")
	if _, err := s.Address(s.ApprovalsIn); err != nil && s.ApprovalsIn != "" {
		c.At("approvals").Errorf("%v", err)
	}
}

// Test implements [channel.Sender].
func (s *Spec) Test(ctx context.Context, a *channel.Access) (string, error) {
	me, err := s.call(ctx, a, "auth.test", struct{}{})
	return fmt.Sprintf("@%s in the workspace %s", me.Get("user").Str, me.Get("team").Str), err
}

// passing lists the errors that go away by themselves, or once an admin has mended the app.
var passing = []string{
	"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout",
	"invalid_auth", "not_authed", "token_expired", "token_revoked", "account_inactive", "missing_scope", "not_in_channel",
}

// call makes one call. Slack answers most failures with a 200.
func (s *Spec) call(ctx context.Context, a *channel.Access, method string, body any) (answer gjson.Result, err error) {
	token, err := a.Secret(ctx, s.Token, s.BaseURL.Host())
	if err != nil {
		return answer, err
	}
	status, doc, err := a.Do(ctx, channel.Call{URL: s.BaseURL.At(method), Bearer: token, Body: body})
	answer = gjson.ParseBytes(doc)
	code := answer.Get("error").Str
	if needed := answer.Get("needed").Str; err != nil || answer.Get("ok").Bool() {
		return answer, err
	} else if status != http.StatusOK || code == "" {
		return answer, channel.Failure(status, "Slack did not carry out "+method)
	} else if needed != "" {
		return answer, fmt.Errorf("the Slack app lacks the scope %.100s, which %s needs", needed, method)
	} else if err = fmt.Errorf("the answer from Slack to %s is %.100s", method, code); slices.Contains(passing, code) {
		return answer, err
	}
	return answer, channel.Refuse("%w", err)
}
