package s3

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/amazon"
	"beadle/internal/contracts/connection/connectiontest"
	"beadle/internal/ground/egress"
)

func define(t *testing.T, net egress.Sender, settings, aws map[string]any) (*Spec, *connection.Access) {
	spec, access := connectiontest.Define(t, Variant(net), settings, aws)
	return spec.(*Spec), access
}

func empty(t *testing.T, bucket string) (*Spec, *connection.Access) {
	endpoint, prefix := connectiontest.Bucket(t)
	return define(t, connectiontest.Loopback(t), map[string]any{"bucket": bucket, "prefix": prefix}, map[string]any{"endpoint": endpoint})
}

func TestBucketKeepsTheContract(t *testing.T) {
	s, access := empty(t, connectiontest.BucketName)
	connectiontest.Files(t, s, access)
}

func TestBucketIsListedPastItsFirstPage(t *testing.T) {
	s, access := empty(t, connectiontest.BucketName)
	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range 1005 {
		writers.Go(func() error {
			return s.Write(t.Context(), access, fmt.Sprintf("%04d a+b&%%41?#", i), []byte("x"), true)
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	if found, err := s.List(t.Context(), access, ".", 2000, false); err != nil || len(found) != 1005 || found[1004].Name != "1004 a+b&%41?#" {
		t.Errorf("it gave %d files, and %v", len(found), err)
	}
}

func TestBucketThatIsMissingIsNoMissingFile(t *testing.T) {
	s, access := empty(t, "another")
	if _, err := s.Read(t.Context(), access, "a"); errors.Is(err, fs.ErrNotExist) || !strings.Contains(fmt.Sprint(err), "NoSuchBucket") {
		t.Errorf("it gave %v", err)
	}
}

func TestAddressesAtAWS(t *testing.T) {
	for bucket, want := range map[string]string{
		"plain":       "https://plain.s3.eu-west-1.amazonaws.com/a%20b/%C3%A9%2B.txt",
		"with.a.dot":  "https://s3.eu-west-1.amazonaws.com/with.a.dot/a%20b/%C3%A9%2B.txt",
		"Old_Style-1": "https://s3.eu-west-1.amazonaws.com/Old_Style-1/a%20b/%C3%A9%2B.txt",
	} {
		var got string
		s, access := define(t, func(r *http.Request) (*http.Response, error) {
			got = r.URL.String()
			return &http.Response{StatusCode: http.StatusMovedPermanently, Header: http.Header{"X-Amz-Bucket-Region": {"eu-north-1"}}, Body: http.NoBody}, nil
		}, map[string]any{"bucket": bucket}, map[string]any{"region": "eu-west-1"})
		if _, err := s.Read(t.Context(), access, "a b/é+.txt"); got != want || !strings.Contains(fmt.Sprint(err), "is in eu-north-1") {
			t.Errorf("it asked %s, and gave %v", got, err)
		}
	}
}

func TestAStoreMayRefuseConditions(t *testing.T) {
	endpoint, prefix := connectiontest.Bucket(t)
	net := connectiontest.Loopback(t)
	s, access := define(t, func(r *http.Request) (*http.Response, error) {
		if r.Header.Get("If-None-Match") != "" {
			return &http.Response{StatusCode: http.StatusNotImplemented, Body: http.NoBody}, nil
		}
		return net(r)
	}, map[string]any{"bucket": connectiontest.BucketName, "prefix": prefix}, map[string]any{"endpoint": endpoint})
	for _, want := range []error{nil, fs.ErrExist} {
		if err := s.Write(t.Context(), access, "a", []byte("x"), false); !errors.Is(err, want) {
			t.Errorf("it gave %v, want %v", err, want)
		}
	}
}

func TestEachPartitionHasItsDomain(t *testing.T) {
	for region, want := range map[string]string{"cn-north-1": ".amazonaws.com.cn", "eusc-de-east-1": ".amazonaws.eu", "us-gov-west-1": ".amazonaws.com"} {
		if got := amazon.S3.Address(region); got != "https://s3."+region+want {
			t.Errorf("it is at %s", got)
		}
	}
}
