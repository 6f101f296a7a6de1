package crawl

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"beadle/internal/contracts/document"
	"beadle/internal/work/fetch"
)

// readLinks calls found with each link of a page, and the address that it is relative to.
func readLinks(page fetch.File, found func(base *url.URL, address string)) {
	base := page.URL
	for tokens := html.NewTokenizer(bytes.NewReader(page.Data)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		for _, attribute := range tag.Attr {
			if attribute.Key != "href" {
				continue
			} else if tag.DataAtom == atom.A {
				found(base, attribute.Val)
			} else if other, err := base.Parse(attribute.Val); err == nil && tag.DataAtom == atom.Base {
				base = other
			}
		}
	}
}

// readSitemap calls found with each address in a sitemap, or in an index of them.
func readSitemap(data []byte, found func(address string, sitemap bool)) error {
	var text io.Reader = bytes.NewReader(data)
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		text = io.LimitReader(unpacked, document.MaxBytes)
	}
	var list struct {
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&list); err != nil {
		return fmt.Errorf("it is not a sitemap: %w", err)
	} else if list.Pages == nil && list.Sitemaps == nil {
		return errors.New("it lists no pages; if it is a page itself, use the type site")
	}
	for _, address := range list.Pages {
		found(address, false)
	}
	for _, address := range list.Sitemaps {
		found(address, true)
	}
	return nil
}
