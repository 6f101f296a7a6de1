package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"

	"beadle/internal/ground/db"
)

// The secret key encrypts only the ring, a row of random keys that do the work. So changing it rewrites one row.

const (
	keySize = 32
	// ringLabel names the setting that holds the ring.
	ringLabel = "key_check"
)

// ErrWrongKey says that the secret key does not open the ring.
var ErrWrongKey = errors.New("this database was set up with another secret key; " +
	"set BEADLE_SECRET_KEY to that key, or restore secret.key in the data folder")

// ring is a key for names, one for signatures, and then those for encryption, newest first.
type ring []byte

func (r ring) naming() []byte  { return r[:keySize] }
func (r ring) signing() []byte { return r[keySize : 2*keySize] }
func (r ring) sealing() []byte { return r[2*keySize:] }

func randomKeys(n int) []byte {
	keys := make([]byte, n*keySize)
	_, _ = rand.Read(keys) // which never fails
	return keys
}

func derive(key, purpose string) []byte {
	derived, _ := hkdf.Key(sha256.New, []byte(key), nil, purpose, keySize) // which fails only for other sizes
	return derived
}

func newCipher(key []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key) // as above
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

const forSecrets = "beadle secrets"

func (r ring) lock(key string) []byte {
	return newCipher(derive(key, forSecrets)).Seal(nil, nil, r, []byte(ringLabel))
}

func unlock(key string, locked []byte) (ring, error) {
	r, err := newCipher(derive(key, forSecrets)).Open(nil, nil, locked, []byte(ringLabel))
	if err != nil {
		return nil, ErrWrongKey
	} else if len(r) == 0 { // a database from before 0.6, whose keys come from its first secret key
		signing := derive(key, "beadle signatures")
		return slices.Concat(signing, signing, derive(key, forSecrets)), nil
	}
	return r, nil
}

// Open returns the vault in a database. It fails unless key is the database's own, which the first to open it sets.
func Open(ctx context.Context, database *db.DB, key string) (*Vault, error) {
	locked, err := database.Read.GetSetting(ctx, ringLabel)
	if db.Missing(err) {
		err = database.Write(ctx, func(ctx context.Context, tx db.Tx) error {
			locked, err = tx.SettleSetting(ctx, ringLabel, ring(randomKeys(3)).lock(key))
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	r, err := unlock(key, locked)
	if err != nil {
		return nil, err
	}
	return r.vault(database), nil
}

func (r ring) vault(database *db.DB) *Vault {
	v := &Vault{db: database, ring: r}
	for key := range slices.Chunk(r.sealing(), keySize) {
		v.ciphers = append(v.ciphers, newCipher(key))
	}
	return v
}

// Rotate makes key the database's secret key. Signatures, the secrets and all that is encrypted from now on get new keys
// as well. No server may be running, and v is of no more use.
func (v *Vault) Rotate(ctx context.Context, key string) error {
	next := ring(slices.Concat(v.ring.naming(), randomKeys(2), v.ring.sealing())).vault(v.db)
	return v.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		rows, err := tx.ListAllSealed(ctx)
		for i := 0; err == nil && i < len(rows); i++ {
			at := label(rows[i].Project, rows[i].Name)
			if plain, damaged := v.Unseal(at, rows[i].Sealed); damaged == nil {
				err = tx.Reseal(ctx, rows[i].Project, rows[i].Name, next.Seal(at, plain))
			}
		}
		if err != nil {
			return err
		}
		return tx.SetSetting(ctx, ringLabel, next.ring.lock(key))
	})
}
