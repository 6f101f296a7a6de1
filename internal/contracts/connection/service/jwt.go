package service

import (
	"crypto/rsa"
	"errors"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/crypto/ssh"
)

// RSAKey reads a connection's private_key.
func RSAKey(text string) (*rsa.PrivateKey, error) {
	parsed, _ := ssh.ParseRawPrivateKey([]byte(strings.TrimSpace(text)))
	if key, ok := parsed.(*rsa.PrivateKey); ok {
		return key, nil
	}
	return nil, errors.New("private_key must be an RSA key in PEM, with no passphrase; openssl pkcs8 -topk8 -nocrypt writes one")
}

// JWT returns claims that are signed by RS256.
func JWT(key *rsa.PrivateKey, claims jwt.Claims) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(claims).Serialize()
}
