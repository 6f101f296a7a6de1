package respond

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Base64 decodes a file as callers send one: bare or as a data: URL, padded or not, in either alphabet.
func Base64(text string) ([]byte, error) {
	if strings.HasPrefix(text, "data:") {
		_, text, _ = strings.Cut(text, ",")
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(text, "=\r\n "))
	if err != nil {
		return nil, fmt.Errorf("is not base64 (%w)", err)
	}
	return data, nil
}
