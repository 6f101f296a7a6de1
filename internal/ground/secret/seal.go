package secret

import (
	"fmt"

	"beadle/internal/ground/schema"
)

// Seal encrypts plain. The label says where the result belongs, so that it cannot be moved elsewhere.
func (v *Vault) Seal(label string, plain []byte) []byte {
	return v.ciphers[0].Seal(nil, nil, plain, []byte(label))
}

// Unseal reverses [Vault.Seal].
func (v *Vault) Unseal(label string, sealed []byte) (plain []byte, err error) {
	for _, c := range v.ciphers {
		if plain, err = c.Open(nil, nil, sealed, []byte(label)); err == nil {
			break
		}
	}
	return plain, err
}

// SealJSON is [Vault.Seal] for a value of Beadle's own making, which can always be written as JSON.
func (v *Vault) SealJSON(label string, value any) []byte {
	doc, _ := schema.Marshal(value)
	return v.Seal(label, doc)
}

// UnsealJSON reverses [Vault.SealJSON]. If nothing was stored, it leaves the value as it is.
func (v *Vault) UnsealJSON(label string, sealed []byte, into any) error {
	if len(sealed) == 0 {
		return nil
	}
	doc, err := v.Unseal(label, sealed)
	if err != nil {
		return fmt.Errorf("decrypting %s: %w", label, err)
	}
	return schema.Unmarshal(doc, into)
}

// Sign returns a short text that only a holder of the server's key can make from message. A rotation changes it.
func (v *Vault) Sign(message string) string { return sign(v.ring.signing(), message) }

// Name is [Vault.Sign] for a text that finds a row without showing what it stands for. It never changes.
func (v *Vault) Name(text string) string { return sign(v.ring.naming(), text) }

func sign(key []byte, message string) string { return MAC(string(key), []byte(message))[:32] }
