package salesforce

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/service"
)

// credentials are a connection's, with their secrets filled in.
type credentials struct{ id, secret, user, key, password string }

func (s *Spec) credentials(ctx context.Context, access *connection.Access, host string) (credentials, error) {
	v, err := access.FillAll(ctx, host, s.ClientID, s.ClientSecret, s.User, s.PrivateKey, s.Password, s.SecurityToken)
	return credentials{strings.TrimSpace(v[0]), strings.TrimSpace(v[1]), strings.TrimSpace(v[2]), v[3], v[4] + strings.TrimSpace(v[5])}, err
}

// session returns a token, and the address of the instance that it is for. Refused is as for [service.Token].
func (s *Spec) session(ctx context.Context, access *connection.Access, refused string) (token, instance string, err error) {
	base, err := s.Base(ctx, access)
	if err != nil {
		return "", "", err
	}
	site, _ := url.Parse(base) // which has been parsed once
	given, err := s.credentials(ctx, access, site.Hostname())
	if err != nil {
		return "", "", err
	}
	kept, err := service.Token(ctx, []any{access.Project, base, given, s.Audience}, refused, func() (*oauth2.Token, error) {
		client, signIn := &service.Client{Name: "Salesforce's sign-in", Net: s.net, Explain: explainSignIn}, s.byOAuth
		if s.Password != "" {
			signIn = byPassword
		}
		token, instance, err := signIn(ctx, client, base, given)
		at, errAt := connection.ParseURL(instance)
		if err == nil && (token == "" || errAt != nil) {
			err = errors.New("the sign-in gave no session; check that url is the org's My Domain, as in https://example.my.salesforce.com")
		}
		return (&oauth2.Token{AccessToken: token}).WithExtra(map[string]any{"instance": at}), err
	})
	if err != nil {
		return "", "", err
	}
	access.Lend(kept.AccessToken)
	at := kept.Extra("instance").(*url.URL)
	_, err = s.credentials(ctx, access, at.Hostname()) // what the secrets bought goes only where they may
	return kept.AccessToken, at.Scheme + "://" + at.Host, err
}

func (s *Spec) byOAuth(ctx context.Context, client *service.Client, base string, given credentials) (token, instance string, err error) {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {given.id}, "client_secret": {given.secret}}
	if s.PrivateKey != "" {
		assertion, err := given.assertion(cmp.Or(s.Audience, audienceOf(base)))
		if err != nil {
			return "", "", err
		}
		form = url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}}
	}
	reply, err := client.Object(ctx, service.Request{
		URL: base + "/services/oauth2/token", Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}},
	})
	return reply.Get("access_token").Str, reply.Get("instance_url").Str, err
}

func audienceOf(base string) string {
	if strings.Contains(base, ".sandbox.") || strings.Contains(base, ".scratch.") || strings.Contains(base, "//test.") {
		return "https://test.salesforce.com"
	}
	return "https://login.salesforce.com"
}

func (c credentials) assertion(audience string) (string, error) {
	key, err := service.RSAKey(c.key)
	if err != nil {
		return "", err
	}
	return service.JWT(key, jwt.Claims{
		Issuer: c.id, Subject: c.user, Audience: jwt.Audience{audience}, Expiry: jwt.NewNumericDate(time.Now().Add(3 * time.Minute)),
	})
}

const soapLogin = `<?xml version="1.0" encoding="utf-8"?><env:Envelope xmlns:env="http://schemas.xmlsoap.org/soap/envelope/"><env:Body>` +
	`<login xmlns="urn:partner.soap.sforce.com"><username>%s</username><password>%s</password></login></env:Body></env:Envelope>`

type soapAnswer struct {
	Session string `xml:"Body>loginResponse>result>sessionId"`
	Server  string `xml:"Body>loginResponse>result>serverUrl"`
	Expired bool   `xml:"Body>loginResponse>result>passwordExpired"`
	Fault   string `xml:"Body>Fault>faultstring"`
}

func byPassword(ctx context.Context, client *service.Client, base string, given credentials) (token, instance string, err error) {
	reply, err := client.Do(ctx, service.Request{
		URL: base + "/services/Soap/u/" + soapVersion, Body: fmt.Appendf(nil, soapLogin, html.EscapeString(given.user), html.EscapeString(given.password)),
		Header: http.Header{"Content-Type": {"text/xml; charset=UTF-8"}, "Soapaction": {"login"}},
	})
	if err != nil {
		return "", "", err
	}
	var answer soapAnswer
	if _ = xml.Unmarshal(reply.Body, &answer); answer.Expired { // anything else gives no session
		return "", "", errors.New("the Salesforce user's password has expired")
	}
	return answer.Session, answer.Server, nil
}

// explainSignIn keeps a wrong password, which comes back as a 500, from being sent again.
func explainSignIn(r *service.Reply, e *service.Error) *service.Error {
	var answer soapAnswer
	if e != nil && xml.Unmarshal(r.Body, &answer) == nil && answer.Fault != "" {
		e.Cause, e.Message = service.Refused, answer.Fault
	} else if e != nil {
		e.Code = cmp.Or(r.Get("error").Str, e.Code)
	}
	return e
}
