package snowflake

import (
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/service"
)

// tokenLife is within the hour that Snowflake allows.
const tokenLife = 50 * time.Minute

func (s *Spec) signIn(access *connection.Access) service.SignIn {
	withToken := (&service.Login{Token: s.Token}).SignIn(access, nil, "") // whose type Snowflake tells by itself
	return func(r *http.Request, body []byte, refused string) error {
		if r.Header.Set("Accept", "application/json"); s.PrivateKey == "" {
			return withToken(r, body, refused)
		}
		key, err := access.Fill(r.Context(), s.PrivateKey, r.URL.Hostname())
		if err != nil {
			return err
		}
		account, _, _ := strings.Cut(cmp.Or(s.Account, r.URL.Hostname()), ".") // with no region
		subject := strings.ToUpper(account + "." + s.User)
		token, err := service.Token(r.Context(), []any{access.Project, subject, key}, refused, func() (*oauth2.Token, error) { return sign(subject, key) })
		if err != nil {
			return err
		}
		access.Lend(token.AccessToken)
		token.SetAuthHeader(r)
		r.Header.Set("X-Snowflake-Authorization-Token-Type", "KEYPAIR_JWT")
		return nil
	}
}

func sign(subject, pemKey string) (*oauth2.Token, error) {
	key, err := service.RSAKey(pemKey)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	fingerprint, now := sha256.Sum256(public), time.Now()
	token := &oauth2.Token{Expiry: now.Add(tokenLife)}
	token.AccessToken, err = service.JWT(key, jwt.Claims{
		Issuer: subject + ".SHA256:" + base64.StdEncoding.EncodeToString(fingerprint[:]), Subject: subject,
		IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(token.Expiry),
	})
	return token, err
}
