// Package s3 keeps files in Amazon S3, and in the stores that speak as it does.
package s3

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"mime"
	"path"
	"slices"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/amazon"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/document"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
)

// Spec defines a connection to a bucket.
type Spec struct {
	Bucket string `json:"bucket" min:"1" doc:"Its name alone, with no s3://."`
	Prefix string `json:"prefix,omitempty" form:"common" doc:"The folder in the bucket to stay within, such as teams/sales."`
	connection.Common
	amazon.Use
	Endpoint        string `json:"endpoint,omitempty" doc:"The address of a compatible store. It needs keys of its own."`
	AccessKeyID     string `json:"access_key_id,omitempty" form:"credential" doc:"With secret_access_key, signs in without an aws connection."`
	SecretAccessKey string `json:"secret_access_key,omitempty" form:"credential" doc:"Write it as \"{{secrets.NAME}}\"."`

	net egress.Sender
	own *amazon.Account
}

// Variant is the connection type s3.
func Variant(net egress.Sender) definition.Variant {
	return definition.Variant{
		Name: "s3", Doc: "A bucket in Amazon S3, or in a compatible store.",
		New: func() definition.Spec { return &Spec{net: net} },
	}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	c.AdminOnly()
	amazon.CheckBucket(c, s.Bucket)
	if s.Prefix = strings.Trim(s.Prefix, "/"); s.Prefix != "" {
		if err := connection.CheckName(s.Prefix); err != nil {
			c.At("prefix").Errorf("%v", err)
		}
		s.Prefix += "/"
	}
	switch {
	case s.AccessKeyID+s.SecretAccessKey+s.Endpoint == "":
		s.CheckAWS(c)
	case s.AWS != nil:
		c.At("aws").Errorf("cannot be given together with endpoint or keys")
	case s.AccessKeyID+s.SecretAccessKey == "":
		c.At("endpoint").Errorf("needs access_key_id and secret_access_key, since the project's AWS credentials are for AWS alone")
	default:
		s.own = &amazon.Account{Region: s.Region, Endpoint: s.Endpoint, Keys: amazon.Keys{AccessKeyID: s.AccessKeyID, SecretAccessKey: s.SecretAccessKey}}
		s.own.Check(c)
	}
}

// Borrows implements [connection.Borrower].
func (s *Spec) Borrows() bool { return s.own == nil && s.AWS == nil }

// in calls work with the bucket. What the store reports is not the caller's fault.
func (s *Spec) in(ctx context.Context, access *connection.Access, work func(amazon.Bucket) error) (err error) {
	var client *amazon.Client
	if s.own != nil {
		client, err = s.own.Client(ctx, access, s.net, "", amazon.S3)
	} else {
		client, err = s.Client(ctx, access, s.net, amazon.S3)
	}
	if err == nil {
		err = work(client.Bucket(s.Bucket))
	}
	switch {
	case errors.Is(err, service.ErrTooLarge):
		return document.TooMany(document.MaxBytes>>20, "MiB")
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrExist):
		return err
	}
	return fault.New(fault.Upstream, "%w", err)
}

// Test implements [connection.Connection].
func (s *Spec) Test(ctx context.Context, access *connection.Access) (connection.Finding, error) {
	return connection.TestFiles(ctx, s, access, "a bucket")
}

// List implements [connection.Files]. It also passes over the keys that are not paths, such as folders' markers.
func (s *Spec) List(ctx context.Context, access *connection.Access, folder string, most int, all bool) (found []connection.File, err error) {
	below := s.Prefix
	if folder != "." {
		below += folder + "/"
	}
	err = s.in(ctx, access, func(b amazon.Bucket) error {
		return b.List(ctx, below, func(f connection.File) bool {
			rest := strings.TrimPrefix(f.Name, below)
			if connection.CheckName(rest) == nil && (all || !slices.ContainsFunc(strings.Split(rest, "/"), document.Hidden)) {
				found = append(found, connection.File{Name: path.Join(folder, rest), Size: f.Size})
			}
			return len(found) < most
		})
	})
	return found, err
}

// Read implements [connection.Files].
func (s *Spec) Read(ctx context.Context, access *connection.Access, name string) (data []byte, err error) {
	err = s.in(ctx, access, func(b amazon.Bucket) (err error) {
		data, err = b.Get(ctx, s.Prefix+name, document.MaxBytes)
		return err
	})
	return data, err
}

// Write implements [connection.Files].
func (s *Spec) Write(ctx context.Context, access *connection.Access, name string, data []byte, replace bool) error {
	mediaType := cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
	return s.in(ctx, access, func(b amazon.Bucket) error {
		if replace {
			return b.Put(ctx, s.Prefix+name, mediaType, data)
		}
		return b.Create(ctx, s.Prefix+name, mediaType, data)
	})
}

// Remove implements [connection.Files].
func (s *Spec) Remove(ctx context.Context, access *connection.Access, name string) error {
	return s.in(ctx, access, func(b amazon.Bucket) error { return b.Delete(ctx, s.Prefix+name) })
}
