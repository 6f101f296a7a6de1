package wire

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// errorIn finds the error that body reports, wherever this server puts it.
func errorIn(body []byte) (gjson.Result, bool) {
	root := gjson.ParseBytes(body)
	for _, path := range []string{"error", "0.error", "choices.0.error", "x_groq.error"} {
		e := root.Get(path)
		if said(e) == "" {
			continue
		}
		if !e.IsObject() && path == "error" {
			return root, true // its code and message, if any, are beside it
		}
		return e, true
	}
	return root, root.Get("object").Str == "error" || root.Get("type").Str == "error" ||
		!root.Get("choices").Exists() && (root.Get("detail").Exists() || first(root, "code", "error_code") != "")
}

// HoldsError reports whether body is an error, though its status was not.
func HoldsError(body []byte) bool {
	_, ok := errorIn(body)
	return ok
}

// said returns v as text, or "" for the values with which servers mean "no error".
func said(v gjson.Result) string {
	if v.Type == gjson.False || v.Raw == "{}" || v.Raw == "0" {
		return ""
	}
	return v.String()
}

// first returns the text at the first of paths that has any.
func first(v gjson.Result, paths ...string) string {
	for _, path := range paths {
		if s := said(v.Get(path)); s != "" {
			return s
		}
	}
	return ""
}

// Refused explains an error that the server reported in body. The status is zero for an error
// inside a successful response.
func Refused(status int, body []byte) *model.Error {
	e, _ := errorIn(body)
	words := cmp.Or(first(e, "message", "Message", "error_description", "error", "detail", "msg"), e.Str,
		string(bytes.TrimSpace(body)), http.StatusText(status), "an error without a message")
	if upstream := first(e, "metadata.raw"); upstream != "" {
		words += ": " + upstream // OpenRouter's own message says only that a provider failed
	}
	if code := first(e, "code", "error_code", "type"); !strings.Contains(words, code) {
		words += " (" + code + ")"
	}
	for _, path := range []string{"code", "status_code", "status"} {
		if n := e.Get(path).Int(); status == 0 && n >= 400 && n < 600 {
			status = int(n)
		}
	}
	// Google names the quota, the reason and the pause in its details.
	hints := e.Get(`[type,details.#.reason,details.#.violations.#.quotaId]`).Raw
	fail := &model.Error{Cause: classify(status, strings.ToLower(words+" "+hints)), Detail: words}
	if pause, err := time.ParseDuration(e.Get("details.#(retryDelay).retryDelay").Str); err == nil {
		fail.RetryAfter = min(max(pause, 0), maxRetryAfter)
	}
	return fail
}

// whatIsMissing tells a wrong model name from a wrong address, which share a status. Only a
// provider's own API knows about models, and it answers in JSON.
func whatIsMissing(path string, body []byte) string {
	// Routers quote the path, which may itself hold these words.
	words := strings.ToLower(strings.ReplaceAll(string(body), path, ""))
	if gjson.ValidBytes(body) && (strings.Contains(words, "model") || strings.Contains(words, "deployment")) {
		return "no such model"
	}
	return "no API at " + path
}

// classify goes by an error's words before its status, on which providers disagree.
func classify(status int, words string) model.Cause {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(words, p) })
	}
	switch {
	case status == http.StatusUnauthorized:
		return model.Unauthorized
	case status == http.StatusPaymentRequired:
		return model.OutOfCredit
	case says("insufficient_quota", "current quota", "quota exceeded", "quota_exceeded", "insufficient balance",
		"insufficient credit", "credit balance", "spending limit", "billing_hard_limit", "api usage limits",
		"billing_error"):
		// Google calls its rate limits quotas, and suggests a short pause even when the day's is spent.
		if says("retry in", "per minute", "per_minute", "perminute") && !says("perday") {
			return model.Busy
		}
		return model.OutOfCredit
	case status == http.StatusTooManyRequests:
		return model.Busy
	case status == http.StatusRequestEntityTooLarge,
		says("context_length", "context length", "context window", "context size", "prompt is too long",
			"input is too long", "maximum prompt length", "exceeds the maximum number of tokens",
			"exceed context limit", "too many input tokens", "request_too_large"):
		return model.TooLong
	case says("content_filter", "content_policy", "input was flagged", "prompt was flagged", "content filtering policy"):
		return model.Filtered
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed,
		says("model_not_found", "invalid_model", "not a valid model", "model identifier is invalid",
			"deploymentnotfound"):
		return model.NotFound
	case status == http.StatusForbidden,
		says("invalid_api_key", "incorrect api key", "api key not valid", "authentication_error", "api_key_invalid"):
		return model.Unauthorized
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status >= 500,
		status == http.StatusFailedDependency: // Bedrock's status for a model that failed
		return model.Busy
	case status >= 400, status == 0 && says("invalid_"):
		return model.Rejected
	case status == 0:
		return model.Busy // the request was accepted, so the fault is likely the provider's
	}
	return model.Garbled
}
